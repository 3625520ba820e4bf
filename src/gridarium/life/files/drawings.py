"""Rows of cells drawn a character to a cell, as plaintext and Life 1.05 both have them.

Life 1.05 divides its rows into **blocks**, each of which begins with a #P line. Plaintext is all
one block. A blank line is a row of dead cells.
"""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridarium.core.geometry.bounds import Indices
from gridarium.life.files.text import error_at

BLOCK_LINE = re.compile(r"^ *#P(.*)", re.MULTILINE)

_ALIVE = b"Oo*"
_BLOCK_MARK = "P"  # It stands in for a #P line once the comments are gone.
_COMMENT_OR_SPACE = re.compile(r"^ *[!#].*\n?| ", re.MULTILINE)
# This matches a line that is no comment, up to a character that does not belong in a row.
_UP_TO_A_STRAY = re.compile(r"^(?! *[!#]) *+[.Oo*]*+ *+[^\n]", re.MULTILINE)


class Drawing(NamedTuple):
    """The live cells of a drawing: the x and y of each within its block, and which block it is."""

    xs: Indices
    ys: Indices
    blocks: Indices


def read_rows(text: str, has_blocks: bool) -> Drawing:
    """The live cells of a drawing. The rows before the first #P line are block 0."""
    if stray := _UP_TO_A_STRAY.search(text):
        raise error_at(text, stray.end() - 1, "a row is made of . for dead and O or * for alive")
    _check_indentation(text, has_blocks)
    marked = BLOCK_LINE.sub(_BLOCK_MARK, text) if has_blocks else text
    rows = _COMMENT_OR_SPACE.sub("", marked).lstrip("\n")

    # These three are offsets into the characters.
    characters = np.frombuffer(rows.encode(), np.uint8)
    alive = np.flatnonzero(np.isin(characters, list(_ALIVE)))
    row_starts = np.append(0, np.flatnonzero(characters == ord("\n")) + 1)
    marks = np.flatnonzero(characters == ord(_BLOCK_MARK))

    row_of_cell = row_starts.searchsorted(alive, "right") - 1
    block_of_cell = marks.searchsorted(alive)
    first_row_of_block = np.append(0, row_starts.searchsorted(marks, "right"))
    xs = alive - row_starts[row_of_cell]
    ys = row_of_cell - first_row_of_block[block_of_cell]
    return Drawing(xs, ys, block_of_cell)


def _check_indentation(text: str, has_blocks: bool) -> None:
    """Refuse rows of one block that are unevenly indented, since a space may mean a dead cell."""
    indents = set(re.findall(r"^ *+(?=[.Oo*])", text, re.MULTILINE))
    if len(indents) <= 1:
        return
    indent_of_block = None
    for line in re.finditer(r"^( *+)(#P|[.Oo*])", text, re.MULTILINE):
        indent, beginning = line.groups()
        if beginning == "#P":
            if has_blocks:
                indent_of_block = None
        elif indent_of_block is None:
            indent_of_block = indent
        elif indent != indent_of_block:
            reason = "the rows are unevenly indented; write . for a dead cell"
            raise error_at(text, line.start(), reason)


def draw_rows(cells: NDArray[np.uint8], alive: str) -> list[str]:
    """Each row of 0s and 1s as text, without the dead cells at its end. No row is left blank."""
    spelling = bytes.maketrans(b"\0\1", f".{alive}".encode())
    rows = (row.tobytes().translate(spelling).decode() for row in cells)
    return [row.rstrip(".") or "." for row in rows]
