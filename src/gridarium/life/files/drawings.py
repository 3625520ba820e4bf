"""Patterns drawn a character to a cell: plaintext (`.cells`) and Life 1.05."""

import re
import textwrap
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gridarium.core import limits
from gridarium.core.errors import LimitError, warn
from gridarium.core.files.writing import atomic_write
from gridarium.core.geometry.bounds import Indices
from gridarium.life.files.text import PAIR, error_at, pairs_in, stated_rule, to_bytes
from gridarium.life.pattern import Pattern, pattern_at
from gridarium.life.rules.rule import CONWAY
from gridarium.life.sparse import Sparse

LIFE_105 = "#Life 1.05"

_ALIVE = b"Oo*"
_LINE_LENGTH = 80  # of Life 1.05
_BLOCK = re.compile(r"^ *#P(.*)", re.MULTILINE)
_NEW_BLOCK = "P"
# How plaintext begins each of RLE's kinds of comment. The plainest comes last.
_LABELS = {"#N": "!Name:", "#O": "!Author:", "#C": "!"}


def read_plaintext(text: str) -> Pattern:
    comments = []
    for line in re.findall(r"^ *([!#].*)", text, re.MULTILINE):
        kind, label = next((item for item in _LABELS.items() if line.startswith(item[1])), ("", ""))
        comments.append(f"{kind} {line.removeprefix(label).strip()}".strip())
    xs, ys, _ = _cells(text, has_blocks=False)
    return pattern_at(xs, ys, comments=tuple(comments))


def read_life_105(text: str) -> Pattern:
    if stray := re.search(rf"^ *#P(?! *$|{PAIR}$)", text, re.MULTILINE):
        raise error_at(text, stray.start(), "expected a position like '#P -1 4'")
    # Rows before the first #P are a block at (0, 0).
    corners = pairs_in(" ".join(["0 0", *(each.strip() or "0 0" for each in _BLOCK.findall(text))]))
    xs, ys, blocks = _cells(text, has_blocks=True)
    rule, shape = stated_rule(text)
    comments = tuple(f"#C{line}" for line in re.findall(r"^ *#[DC](.*)", text, re.MULTILINE))
    xs, ys = xs + corners[blocks, 0], ys + corners[blocks, 1]
    return pattern_at(xs, ys, rule=rule, shape=shape, comments=comments)


def _cells(text: str, has_blocks: bool) -> tuple[Indices, Indices, Indices]:
    """The x and y of each live cell within its block, and which that is. A blank line is a row."""
    _check_rows(text, has_blocks)
    marked = _BLOCK.sub(_NEW_BLOCK, text) if has_blocks else text
    rows = re.sub(r"^ *[!#].*\n?| ", "", marked, flags=re.MULTILINE).lstrip("\n")
    characters = np.frombuffer(rows.encode(), np.uint8)
    alive = np.flatnonzero(np.isin(characters, list(_ALIVE)))
    row_starts = np.append(0, np.flatnonzero(characters == ord("\n")) + 1)
    marks = np.flatnonzero(characters == ord(_NEW_BLOCK))
    ys, blocks = row_starts.searchsorted(alive, "right") - 1, marks.searchsorted(alive)
    first_rows = np.append(0, row_starts.searchsorted(marks, "right"))
    return alive - row_starts[ys], ys - first_rows[blocks], blocks


def _check_rows(text: str, has_blocks: bool) -> None:
    if stray := re.search(r"^(?! *[!#]) *+[.Oo*]*+ *+[^\n]", text, re.MULTILINE):
        raise error_at(text, stray.end() - 1, "a row is made of . for dead and O or * for alive")
    if len(set(re.findall(r"^ *+(?=[.Oo*])", text, re.MULTILINE))) < 2:
        return
    indent = None  # Each block may have its own.
    for line in re.finditer(r"^( *+)(#P|[.Oo*])", text, re.MULTILINE):
        if line[2] == "#P":
            indent = None if has_blocks else indent
        elif indent in (None, line[1]):
            indent = line[1]
        else:
            raise error_at(
                text, line.start(), "the rows are unevenly indented; write . for a dead cell"
            )


def write_plaintext(pattern: Pattern, path: Path) -> None:
    warn_of_a_lost_rule(pattern, "plaintext")
    lines = [
        f"{_LABELS.get(line[:2], '!')}{line[2:] if line[:2] in ('#N', '#O') else line[2:].strip()}"
        for line in pattern.comments
    ]
    cells = pattern.sparse()
    _, _, width, height = cells.bounds
    if (width + 1) * height > limits.allowed(limits.FILE_BYTES):
        raise LimitError(
            f"the pattern is {width}x{height}, too large for plaintext; "
            "save it as RLE or macrocell, with a name that ends in .rle or .mc"
        )
    _write(path, [*(lines or ["!"]), *_rows(cells.bitmap(cells.bounds).to_array(), b"O")])


def write_life_105(pattern: Pattern, path: Path) -> None:
    lines, rule = [LIFE_105], pattern.rule or CONWAY
    for comment in pattern.comments:
        lines += (f"#D {line}" for line in textwrap.wrap(comment[2:].strip(), _LINE_LENGTH - 3))
    counts = re.fullmatch(r"B([0-9]*)/S([0-9]*)", str(rule))
    lines.append(
        "#N" if rule == CONWAY else f"#R {counts[2]}/{counts[1]}" if counts else f"#R {rule}"
    )
    cells = within_reach(pattern, "Life 1.05")
    # A block is one strip wide, and ends where a row of it is empty.
    order = np.lexsort((cells.rows, cells.strips))
    drawn = _rows(
        np.unpackbits(cells.words[order, None].view(np.uint8), 1, bitorder="little"), b"*"
    )
    places, last = zip(cells.strips[order].tolist(), cells.rows[order].tolist(), strict=True), None
    for (strip, y), row in zip(places, drawn, strict=True):
        if (strip, y - 1) != last:
            lines.append(f"#P {cells.x + 64 * strip} {cells.y + y}")
        lines.append(row)
        last = strip, y
    _write(path, lines)


def within_reach(pattern: Pattern, kind: str) -> Sparse:
    """For a format that gives coordinates, of which up to 18 digits are read."""
    cells = pattern.sparse()
    x, y, width, height = cells.bounds
    if max(map(abs, (x, y, x + width, y + height))) >= 10**18 - 64:
        raise LimitError(f"{kind} cannot hold cells 10^18 from the origin; RLE and macrocell can")
    return cells


def warn_of_a_lost_rule(pattern: Pattern, kind: str) -> None:
    if pattern.rule != CONWAY:
        warn(f"{kind} cannot hold the rule {pattern.rule}; RLE can")


def _rows(cells: NDArray[np.uint8], alive: bytes) -> list[str]:
    spelling = bytes.maketrans(b"\0\1", b"." + alive)
    return [row.tobytes().translate(spelling).decode().rstrip(".") or "." for row in cells]


def _write(path: Path, lines: list[str]) -> None:
    with atomic_write(path) as stream:
        stream.write(to_bytes(lines))
