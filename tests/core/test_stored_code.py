"""Stored machine code, as fresh processes meet it: whole, damaged, stale or refusing to load."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import gridarium as ga
from gridarium import catalog
from gridarium.core.native.kernel import PLAIN_NUMBA
from gridarium.core.native.random import keys_for
from tests.helpers import ROOT

pytestmark = pytest.mark.slow

# These are two of the quickest kernels to compile.
PROGRAM = """
import json, logging, sys
logging.basicConfig(level="INFO")
{before}
from gridarium.core.native.random import keys_for
print(json.dumps([keys_for(1, 2, 3).tolist(), "numba" in sys.modules]))
"""
KEYS = keys_for(1, 2, 3).tolist()


def run(program, **variables):
    """What a program prints as JSON, and its notes."""
    environment = os.environ | {"NUMBA_BOUNDSCHECK": "0", PLAIN_NUMBA: "0"} | variables
    command = [sys.executable, "-B", "-c", program]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout), done.stderr


def keys_and_whether_numba_ran(before="", **variables):
    return run(PROGRAM.format(before=before), NUMBA_CACHE_DIR="cache", **variables)[0]


@pytest.mark.parametrize("name", catalog.WORLDS)
def test_a_second_run_never_imports_numba(name):
    program = f"""
import json, sys, gridarium as ga
world = ga.{catalog.WORLDS[name]}(size=40, seed=1)
world.step(20)
print(json.dumps([world.summary(), int(world.render().sum()), "numba" in sys.modules]))"""
    world = getattr(ga, catalog.WORLDS[name])(size=40, seed=1)
    world.step(20)
    run(program)
    assert run(program) == ([world.summary(), world.render().sum(), False], "")


def test_a_damaged_file_is_made_again_and_never_run():
    assert keys_and_whether_numba_ran() == [KEYS, True]
    (file,) = Path("cache").rglob("*.o")
    whole = file.read_bytes()
    middle = len(whole) // 2
    one_bit_wrong = whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :]
    for damaged in (b"", whole[:middle], one_bit_wrong):
        file.write_bytes(damaged)
        assert keys_and_whether_numba_ran() == [KEYS, True]
    assert keys_and_whether_numba_ran() == [KEYS, False]


def test_code_for_another_processor_is_not_used():
    keys_and_whether_numba_ran()
    (ours,) = Path("cache").rglob("*.o")
    elsewhere = "from gridarium.core.native.stored import linking; linking.target = lambda: 'Z80'"
    assert keys_and_whether_numba_ran(elsewhere) == [KEYS, True]
    (theirs,) = set(Path("cache").rglob("*.o")) - {ours}
    theirs.replace(ours)
    assert keys_and_whether_numba_ran() == [KEYS, True]


def test_an_edit_compiles_again_only_what_it_can_reach():
    def after_editing(name, old, new):
        file = Path("copy/gridarium/core", name)
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new))
        return keys_and_whether_numba_ran(PYTHONPATH="copy")

    shutil.copytree(ROOT / "src", "copy")
    assert keys_and_whether_numba_ran(PYTHONPATH="copy") == [KEYS, True]
    assert after_editing("errors.py", "did you mean", "perhaps") == [KEYS, False]
    assert after_editing("native/random.py", "import numpy", "\nimport numpy") == [KEYS, False]
    assert after_editing("native/random.py", "* Word(count)", "* Word(9)") == [KEYS, False]
    seen = [KEYS]
    for old, new in [("0x9E37", "0x9E39"), ("Word(27)", "Word(26)")]:  # A constant; a helper.
        keys, numba_ran = after_editing("native/random.py", old, new)
        assert numba_ran
        assert keys not in seen
        seen.append(keys)


LIFE = """
import json, logging, gridarium as ga
logging.basicConfig(level="INFO")
{before}
life = ga.Life(size=40, seed=1, rule="B36/S23")
life.step(20)
print(json.dumps(life.summary()))
"""
# As on a computer whose linker cannot find something that the code calls.
UNLINKABLE = """
from gridarium.core.native.stored import linking
lacking = "declare void @absent() define void @entry() { call void @absent() ret void }"
link = linking.link
linking.link = lambda _: link(linking.object_file(linking.optimised(lacking)))
"""


@pytest.mark.parametrize(
    ("before", "variables", "is_said"), [("", {PLAIN_NUMBA: "1"}, False), (UNLINKABLE, {}, True)]
)
def test_plain_numba_is_used_on_request_or_when_stored_code_will_not_load(
    before, variables, is_said
):
    life = ga.Life(size=40, seed=1, rule="B36/S23")
    life.step(20)
    if not is_said:
        before = "from gridarium.core.native.stored import linking; linking.link = None"
    summary, notes = run(LIFE.format(before=before), **variables)
    assert summary == life.summary()
    assert ("so plain Numba is used" in notes) == is_said


def test_bounds_are_checked_when_numba_is_asked_to():
    program = """
import numpy as np
from gridarium.core.native.kernel import Kernel
try:
    Kernel(lambda items: items[5])(np.zeros(9)[:3])
    print('"unchecked"')
except IndexError:
    print('"checked"')"""
    assert run(program, NUMBA_CACHE_DIR="cache")[0] == "unchecked"
    assert run(program, NUMBA_CACHE_DIR="cache", NUMBA_BOUNDSCHECK="1")[0] == "checked"
