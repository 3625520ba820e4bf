"""An entry passes every kind of argument truly, or leaves the call to plain Numba."""

import pickle
import sys
import threading
from typing import NamedTuple

import numpy as np
import pytest

from gridarium.core.native.kernel import Kernel, is_plain_numba_chosen
from gridarium.core.native.stored.signature import Number
from tests.helpers import eventually

pytestmark = pytest.mark.skipif(is_plain_numba_chosen(), reason="there are no entries to test")


class Pair(NamedTuple):
    first: object
    second: object


class Swapped(NamedTuple):
    second: object
    first: object


def same(value):
    return value


def weighted_sum(grid):
    total = 0.0
    for y in range(grid.shape[0]):
        for x in range(grid.shape[1]):
            total += grid[y, x] * (10 * y + x)
    return total, grid.size


def first_of(pair):
    return pair.first


def stored(function):
    """A kernel that fails the test if it falls back on plain Numba."""
    kernel = Kernel(function)
    kernel._plain = lambda *arguments: pytest.fail(f"plain Numba was given {arguments}")
    return kernel


def test_numbers_and_tuples_of_them_pass_through_unchanged():
    kernel = stored(same)
    numbers = [True, False, -(2**63), 2**63 - 1, 0.1, np.bool_(True), np.float32(0.1)]
    numbers += [np.int8(-5), np.uint8(250), np.int32(-(2**31)), np.uint64(2**64 - 1)]
    for number in numbers + numbers:
        expected = number.item() if isinstance(number, np.generic) else number
        assert (kernel(number), type(kernel(number))) == (expected, type(expected))
    assert kernel((1, (2.5, False))) == (1, (2.5, False))
    assert kernel((1, 2)) == (1, 2)
    assert kernel((1, 2, 3)) == (1, 2, 3)


def test_pythons_numbers_and_numpys_share_one_entry():
    kernel = stored(same)
    assert kernel((1, 2.5, True)) == kernel((np.int64(1), np.float64(2.5), np.True_))
    assert len(kernel.entries) == 1


def test_each_form_of_array_is_read_as_it_lies():
    kernel = stored(weighted_sum)
    grid = np.arange(24).reshape(4, 6)
    frozen = grid.copy()
    frozen.flags.writeable = False
    forms = [grid, grid.T, grid[::-1, ::2], grid[:1], grid[:0], frozen, np.float32(grid)]
    for form in forms + forms:
        assert kernel(form) == weighted_sum(form)
    signatures = len(kernel.entries)
    assert kernel(pickle.loads(pickle.dumps(grid))) == weighted_sum(grid)
    assert len(kernel.entries) == signatures == 5


def test_named_tuples_and_records_are_told_apart_by_their_fields():
    def mass_of(records):
        return records[1].mass

    kernel = stored(first_of)
    assert (kernel(Pair(1, 2)), kernel(Swapped(1, 2))) == (1, 2)
    kernel = stored(mass_of)
    for names, mass in [(["mass", "size"], 3), (["size", "mass"], 4)]:
        assert kernel(np.array([(1, 2), (3, 4)], [(name, "i4") for name in names])) == mass


def test_what_an_entry_cannot_take_goes_to_plain_numba():
    kernel = Kernel(same)
    assert kernel(7) == 7
    assert kernel(2**64 - 1) == 2**64 - 1
    assert kernel(1j) == 1j
    assert [signature.members for signature in kernel.entries] == [(Number(np.int64),)]


def test_an_error_in_a_kernel_is_raised():
    def count(step):
        return len(range(0, 10, step))

    kernel = stored(count)
    assert kernel(5) == 2
    with pytest.raises(RuntimeError, match="count raised an error"):
        kernel(0)


def test_calls_neither_gain_nor_lose_references():
    kernel = stored(weighted_sum)
    grid, other = np.ones((2, 2)), np.ones((2, 2), np.uint8)
    result = kernel(grid), kernel(other)
    watched = [grid, other, *next(iter(kernel.entries.values())).constants[3:5]]
    before = [sys.getrefcount(each) for each in watched]
    for _ in range(1000):
        result = kernel(grid), kernel(other)
    assert [sys.getrefcount(each) for each in watched] == before
    assert sys.getrefcount(result[0]) == sys.getrefcount(tuple(range(2))) + 1


@pytest.mark.slow
def test_other_threads_run_while_a_kernel_does():
    def count_up(counter, rounds):
        for _ in range(rounds):
            counter[counter[1]] += 1  # The compiler cannot tell which item that is.

    kernel, counter, rounds = stored(count_up), np.zeros(2, np.int64), 10**9
    thread = threading.Thread(target=kernel, args=(counter, rounds))
    thread.start()
    eventually(lambda: counter[0] > 0)
    seen = counter[0]
    thread.join()
    assert 0 < seen < counter[0] == rounds
