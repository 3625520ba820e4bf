"""Catagolue's names for objects, such as xq4_153 for the glider.

After the prefix come strips five cells high, parted by z. A character from 0 to v is a column of a
strip, lowest bit on top. w is two empty columns, x three, and y with one more character 4 to 39.
"""

import re
import string
from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from gridarium.core import limits
from gridarium.core.errors import FileError, LimitError, quote
from gridarium.life.pattern import Pattern, pattern_at

APGCODE = re.compile(r"x([spq])([0-9]{1,18})_([0-9a-z]+)")

_DIGITS = string.digits + string.ascii_lowercase
_STRIP_HEIGHT = 5
_GAPS = {"w": 2, "x": 3}
_SHORTEST_Y_GAP = 4


def read_apgcode(text: str) -> Pattern:
    code = APGCODE.fullmatch(text.strip())
    assert code
    if len(code[3]) > limits.APGCODE_LENGTH:
        raise LimitError(f"an apgcode may have {limits.APGCODE_LENGTH:,} characters; use RLE")
    cells, x, top = [], 0, 0
    for token in re.findall("y.?|.", code[3]):
        if token == "y":
            raise FileError(f"the apgcode {quote(code[0])} is cut short after its y")
        if token == "z":
            x, top = 0, top + _STRIP_HEIGHT
        elif token[0] in "wxy":
            x += _GAPS.get(token) or _SHORTEST_Y_GAP + int(token[1], 36)
        else:
            cells += [(x, top + bit) for bit in range(_STRIP_HEIGHT) if int(token, 32) >> bit & 1]
            x += 1
    if code[1] == "s" and len(cells) != int(code[2]):
        raise FileError(f"the apgcode {quote(code[0])} draws {len(cells)} cells, not {code[2]}")
    xs, ys = np.array(cells, np.int64).reshape(-1, 2).T
    return pattern_at(xs, ys, comments=(f"#N {code[0]}",))


def spell_cells(cells: Iterable[tuple[int, int]]) -> str:
    """The part after the prefix, for cells whose corner is (0, 0)."""
    strips: dict[int, Counter[int]] = defaultdict(Counter)
    for x, y in cells:
        strips[y // _STRIP_HEIGHT][x] += 1 << y % _STRIP_HEIGHT
    plain = "z".join(
        "".join(_DIGITS[strips[strip][x]] for x in range(max(strips[strip], default=-1) + 1))
        for strip in range(max(strips) + 1)
    )
    return re.sub("0{2,39}", lambda gap: _spell_gap(len(gap[0])), plain)


def _spell_gap(columns: int) -> str:
    letters = {width: letter for letter, width in _GAPS.items()}
    return letters.get(columns) or f"y{_DIGITS[columns - _SHORTEST_Y_GAP]}"
