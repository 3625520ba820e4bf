"""Life 1.06: the x and y of one live cell to a line."""

import re
from pathlib import Path

import numpy as np

from gridarium.core.files import atomic_write
from gridarium.life.files.drawings import stated_rule, warn_of_a_lost_rule
from gridarium.life.files.text import PAIR, error_at
from gridarium.life.pattern import Pattern, pattern_at

LIFE_106 = "#Life 1.06"


def read_life_106(text: str) -> Pattern:
    if stray := re.search(rf"^(?! *#| *$|{PAIR}$)", text, re.MULTILINE):
        raise error_at(text, stray.start(), "expected the x and y of a cell, like '-3 12'")
    numbers = re.sub(r"#.*|,", " ", text).split()
    xs, ys = np.array(numbers, np.int64).reshape(-1, 2).T
    # The format has no rule, but people add one as Life 1.05 does.
    rule, shape = stated_rule(text)
    return pattern_at(xs, ys, rule=rule, shape=shape)


def write_life_106(pattern: Pattern, path: Path) -> None:
    warn_of_a_lost_rule(pattern, "Life 1.06")
    left, top = pattern.position or (0, 0)
    with atomic_write(path) as stream:
        stream.write(f"{LIFE_106}\n".encode())
        for y, row in enumerate(pattern.cells.to_array(), top):
            stream.write("".join(f"{left + x} {y}\n" for x in row.nonzero()[0].tolist()).encode())
