"""Life 1.06: the x and y of one live cell to a line."""

import re
from pathlib import Path

from gridarium.core.files.writing import atomic_write
from gridarium.life.files.drawings import warn_of_a_lost_rule, within_reach
from gridarium.life.files.text import PAIR, error_at, pairs_in, stated_rule, to_bytes
from gridarium.life.pattern import Pattern, pattern_at

LIFE_106 = "#Life 1.06"


def read_life_106(text: str) -> Pattern:
    if stray := re.search(rf"^(?! *#| *$|{PAIR}$)", text, re.MULTILINE):
        raise error_at(text, stray.start(), "expected the x and y of a cell, like '-3 12'")
    xs, ys = pairs_in(re.sub("#.*", "", text)).T
    # The format has no rule, but people add one as Life 1.05 does.
    rule, shape = stated_rule(text)
    return pattern_at(xs, ys, rule=rule, shape=shape)


def write_life_106(pattern: Pattern, path: Path) -> None:
    warn_of_a_lost_rule(pattern, "Life 1.06")
    cells = within_reach(pattern, "Life 1.06")
    left, top, _, _ = cells.bounds
    xs, ys = (axis.tolist() for axis in cells.coordinates((left, top)))
    with atomic_write(path) as stream:
        stream.write(f"{LIFE_106}\n".encode())
        stream.write(to_bytes(f"{left + x} {top + y}" for x, y in zip(xs, ys, strict=True)))
