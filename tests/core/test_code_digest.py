"""The hash of a user's code follows all that the code relies on, and nothing else."""

import os
import subprocess
import sys
from pathlib import Path

MODEL = """
import enum, functools
import numpy as np
import helpers
from math import floor as rounded
from gridarium.core.code_digest import digest_of_code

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


def test_only_edits_that_could_change_a_result_change_the_digest():
    first = digest_after("", "")
    assert [edit for edit in EDITS_THAT_COUNT if digest_after(*edit) == first] == []
    assert [edit for edit in EDITS_THAT_DO_NOT if digest_after(*edit) != first] == []
    assert digest_after("", "", hash_seed="2") == first
