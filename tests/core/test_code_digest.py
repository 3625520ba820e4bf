"""The hash of a user's code follows all that the code relies on, and nothing else."""

import os
import re
import subprocess
import sys
from collections import deque
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from types import MappingProxyType, SimpleNamespace
from unittest import mock

import numba
import numpy as np
import pandas as pd
import pytest

from gridarium.core.digest.walk import digest_of_code, digest_of_loaded_code

MODEL = """
import enum, functools
import numpy as np
import helpers
from math import floor as rounded
from gridarium.core.digest.walk import digest_of_code

RATE = 0.1
NAMES = {"kinds": {"a", "b", "c"}}
TABLE = [np.array([1, 2]), np.inf]
POWER = 6
seeds = 3

def twice(number, power=POWER):
    return 2 * number**power

HELPERS = {"twice": functools.partial(twice, 8)}

class Level(enum.IntEnum):
    HIGH = 9

class Base:
    gain = 4

class Model(Base):
    @property
    def score(self):
        self.seeds = [rounded(RATE) for _ in NAMES]
        return HELPERS["twice"]() + TABLE[0] + Level.HIGH + helpers.bonus() + helpers.LIMIT + 77

print(digest_of_code(Model))
"""
HELPERS = "LIMIT = 30\nUNUSED = 50\ndef bonus(): return 60"

EDITS_THAT_COUNT = [
    ("0.1", "0.9"),
    ("floor", "ceil"),
    ('"c"', '"d"'),
    ("[1, 2]", "[2, 2]"),
    ("np.inf", "1"),
    ("2 * n", "3 * n"),
    ("77", "78"),
    ("= 4", "= 5"),
    ("= 6\n", "= 5\n"),
    ("= 9", "= 5"),
    (", 8)", ", 5)"),
    ("= 30", "= 31"),
    ("return 60", "return 61"),
]
EDITS_THAT_DO_NOT = [("seeds = 3", "seeds = 300"), ("= 50", "= 51"), ("\nRATE", "\n\n\nRATE")]


def digest_after(old, new, hash_seed="1"):
    assert old in MODEL + HELPERS
    Path("model.py").write_text(MODEL.replace(old, new))
    Path("helpers.py").write_text(HELPERS.replace(old, new))
    environment = os.environ | {"PYTHONHASHSEED": hash_seed}
    return subprocess.check_output([sys.executable, "-B", "model.py"], env=environment)


@pytest.mark.slow
def test_only_edits_that_could_change_a_result_change_the_digest():
    first = digest_after("", "")
    assert [edit for edit in EDITS_THAT_COUNT if digest_after(*edit) == first] == []
    assert [edit for edit in EDITS_THAT_DO_NOT if digest_after(*edit) != first] == []
    assert digest_after("", "", hash_seed="2") == first


@dataclass(slots=True)
class Slotted:
    value: object

    def get(self):
        return self.value


class Odd:
    def __init__(self, value):
        self.value = value

    def __getattr__(self, name):
        raise KeyError(name)


def linked_list(number):
    for _ in range(5000):
        number = [number]
    return number


def neighbours(number):
    cells = [Odd(place) for place in range(200)]
    for cell in cells:
        cell.others = set(cells)
    cells[-1].value = 1000 + number
    return cells[0]


HOLDERS = {
    "a huge integer": lambda number: number << 20_000,
    "a fraction": lambda number: Fraction(1, number),
    "a decimal": Decimal,
    "a path": lambda number: Path(f"{number}.png"),
    "a regular expression": lambda number: re.compile(f"a{number}"),
    "a bytearray": bytearray,
    "a deque": lambda number: deque([number]),
    "a read-only mapping": lambda number: MappingProxyType({"rate": number}),
    "a namespace": lambda number: SimpleNamespace(rate=number),
    "an array of objects": lambda number: np.array([None, number]),
    "a table": lambda number: pd.DataFrame({"name": ["oak"], "rate": [number]}),
    "slots": Slotted,
    "a bound method": lambda number: Slotted(number).get,
    "an odd __getattr__": Odd,
    "a mock": lambda number: [mock.Mock(), mock.call.first(), number],
    "a vectorised function": lambda number: np.vectorize(lambda x: x + number),
    "a stencil": lambda number: numba.stencil(lambda cells: cells[0] + number),
    "a deep list": linked_list,
    "a web of sets": neighbours,
}


@pytest.mark.parametrize("digest", [digest_of_code, digest_of_loaded_code])
@pytest.mark.parametrize("holder", HOLDERS)
def test_a_value_counts_whatever_holds_it(holder, digest):
    def digest_with(number):
        held = HOLDERS[holder](number)
        return digest(lambda: held)

    assert digest_with(3) == digest_with(3) != digest_with(4)


@pytest.mark.parametrize("file", ["tools.py", "tools/__init__.py"])
@pytest.mark.parametrize("is_installed", [True, False])
def test_a_library_is_not_followed_wherever_it_was_installed(file, is_installed):
    for name in (file, "tools-1.0.dist-info/RECORD"):
        Path(name).parent.mkdir(exist_ok=True)
    listed = file if is_installed else f"other_{file}"
    Path("tools-1.0.dist-info/RECORD").write_text(f"{listed},sha256=abc,12\n")
    Path("model.py").write_text(
        "from gridarium.core.digest.walk import digest_of_code\n"
        "import tools\n"
        "def step(): return tools.RATE\n"
        "print(digest_of_code(step))\n"
    )

    digests = set()
    for rate in (1, 2):
        Path(file).write_text(f"RATE = {rate}\n")
        digests.add(subprocess.check_output([sys.executable, "-B", "model.py"]))
    assert len(digests) == (1 if is_installed else 2)
