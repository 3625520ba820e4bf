"""Macrocell, Golly's format for patterns too large to write cell by cell: a quadtree as text.

Each line is a node, and they are numbered from 1. A line such as `.*$..*$***$` draws 8 x 8 cells.
One such as `4 0 1 1 0` has a level and the numbers of four quarters, where 0 is empty. The last
line is the root.
"""

import io
import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gridarium.core.errors import FileError, GridariumError
from gridarium.core.files.writing import atomic_write
from gridarium.life.files.text import error_at, stated_rule, to_bytes
from gridarium.life.pattern import Pattern
from gridarium.life.plane.building import tree_of
from gridarium.life.plane.listing import Listing, misfits
from gridarium.life.plane.nodes import LEAF_LEVEL
from gridarium.life.plane.store import Store
from gridarium.life.plane.tree import MIDDLE, Tree
from gridarium.life.sparse import Sparse

MACROCELL = "[M2]"

_DRAWN_LEVEL = 3
_DRAWN = r"(?=[.*$])(?:[.*]{0,8}\$){0,7}[.*]{0,8}\$?"
_JOINED = r"[0-9]{1,9}(?: +[0-9]{1,9}){4}"
_ROWS = ["".join(".*"[byte >> x & 1] for x in range(8)).rstrip(".") for byte in range(256)]


def read_macrocell(text: str) -> Pattern:
    rule, shape = stated_rule(text)
    lines = _node_lines(text)
    is_drawn = np.array([line[0] in ".*$" for line in lines], bool)
    numbers = np.zeros((len(lines), 5), np.int64)
    numbers[is_drawn, 0] = _DRAWN_LEVEL
    if not is_drawn.all():
        joined = "\n".join(line for line in lines if line[0] not in ".*$")
        numbers[~is_drawn] = np.loadtxt(io.StringIO(joined), np.int64, ndmin=2)
    _check(text, numbers, is_drawn)
    squares = np.zeros((len(lines) + 1, 8), np.uint8)
    squares[1:][is_drawn] = _squares([line for line in lines if line[0] in ".*$"])
    comments = re.findall(r"^ *(#(?![RG]\b|FRAME).*)", text, re.MULTILINE)
    return Pattern(
        _tree(numbers, squares),
        position=(0, 0),
        rule=rule,
        shape=shape,
        generation=_generation(text),
        comments=tuple(map(str.rstrip, comments)),
    )


def _node_lines(text: str) -> list[str]:
    start = text.find("\n", text.upper().index(MACROCELL)) + 1 or len(text)
    if re.search(r"[*$]", text[:start]):
        raise FileError("its nodes are on its first line; restore its line breaks")
    stray = re.compile(rf"^(?! *#| *+(?:{_DRAWN}|{_JOINED}|) *$)", re.MULTILINE).search(text, start)
    if stray:
        reason = "expected 8x8 cells like '.*$..*$***$', or a node like '4 0 1 1 0'"
        raise error_at(text, stray.start(), reason)
    if re.search(r"^ *#FRAMES", text, re.MULTILINE):
        raise FileError(
            "it is a timeline of many generations; in Golly, delete that and save again"
        )
    return re.compile(r"^ *([.*$]+|[0-9].*)", re.MULTILINE).findall(text, start)


def _check(text: str, numbers: NDArray[np.int64], is_drawn: NDArray[np.bool_]) -> None:
    def error_in(faulty: NDArray[np.bool_] | np.bool_, reason: str) -> GridariumError:
        starts = [line.start() for line in re.finditer(r"^ *[.*$0-9]", text, re.MULTILINE)]
        return error_at(text, starts[faulty.argmax()], reason)

    levels, quarters = numbers[:, 0], numbers[:, 1:]
    if (levels == 1).any():
        raise error_in(levels == 1, "this is Golly's form for more than two states")
    if (ahead := (quarters > np.arange(len(levels))[:, None]).any(axis=1)).any():
        raise error_in(ahead, "a node may be made only of those above it")
    if (unfit := misfits(levels, quarters, _DRAWN_LEVEL) & ~is_drawn).any():
        raise error_in(unfit, "its level must be from 4 to 12,000, and one more than its quarters'")
    # A file that is cut short leaves nodes that are part of no other.
    is_part = np.zeros(len(levels) + 1, bool)
    is_part[quarters] = True
    if (loose := ~is_part[1:-1]).any():
        raise error_in(loose, "the last node does not hold this one, so the file is cut short")


def _generation(text: str) -> int:
    line = re.search(r"^ *#G\b(.*)", text, re.MULTILINE)
    if line and not re.fullmatch(r" *[0-9][0-9,]{0,3999} *", line[1]):
        raise error_at(text, line.start(), "expected a generation, like '#G 1000'")
    return int(line[1].replace(",", "")) if line else 0


def _squares(lines: list[str]) -> NDArray[np.uint8]:
    """The eight rows of each."""
    characters = np.frombuffer("\n".join(lines).encode(), np.uint8)
    line_ends = np.flatnonzero(characters == ord("\n"))
    row_ends = np.flatnonzero((characters == ord("$")) | (characters == ord("\n")))
    alive = np.flatnonzero(characters == ord("*"))
    line, row = line_ends.searchsorted(alive), row_ends.searchsorted(alive)
    x = alive - np.append(0, row_ends + 1)[row]
    y = row - np.append(0, row_ends.searchsorted(line_ends) + 1)[line]
    squares = np.zeros((len(lines), 8), np.uint8)
    np.bitwise_or.at(squares, (line, y), (1 << x).astype(np.uint8))
    return squares


def _tree(numbers: NDArray[np.int64], squares: NDArray[np.uint8]) -> Tree:
    """`squares` has the rows of each drawn node, by its number."""
    levels = numbers[:, 0]
    is_leaf, is_branch = levels == LEAF_LEVEL, levels > LEAF_LEVEL
    quarters = squares[numbers[is_leaf, 1:]].reshape(-1, 2, 2, 8)  # [leaf, y, x, row]
    leaves = np.ascontiguousarray(quarters.swapaxes(2, 3)).view(np.uint16).reshape(-1, 16)
    if len(levels) and levels[-1] <= LEAF_LEVEL:
        rows = leaves[-1] if levels[-1] == LEAF_LEVEL else squares[-1]
        return tree_of(_centered(rows), Store())
    renumbered = np.zeros(len(numbers) + 1, np.int64)
    renumbered[1:][is_leaf] = 1 + np.arange(len(leaves))
    renumbered[1:][is_branch] = 1 + len(leaves) + np.arange(is_branch.sum())
    branches = np.column_stack([levels[is_branch], renumbered[numbers[is_branch, 1:]]])
    return Listing(leaves, branches.astype(np.uint32)).tree(Store())


def _centered(rows: NDArray[np.uint8]) -> Sparse:
    """A root too small to be a branch."""
    ys, xs = (rows[:, None] >> np.arange(len(rows)) & 1).nonzero()
    return Sparse.at(xs, ys).moved(MIDDLE[0] - len(rows) // 2, MIDDLE[1] - len(rows) // 2)


def write_macrocell(pattern: Pattern, path: Path) -> None:
    cells = pattern.cells
    leaves, branches = Listing.of(cells if isinstance(cells, Tree) else tree_of(cells, Store()))
    quarters = leaves.view(np.uint8).reshape(-1, 2, 8, 2).swapaxes(2, 3).reshape(-1, 8)
    # With an empty square put first, the others are numbered from 1 as in the file.
    squares, numbers = np.unique(
        np.append(np.uint64(0), np.ascontiguousarray(quarters).view(np.uint64)), return_inverse=True
    )
    lines = [f"{MACROCELL} (Gridarium)", f"#R {pattern.rule}{pattern.shape or ''}"]
    lines += [f"#G {pattern.generation}"] if pattern.generation else []
    lines += pattern.comments
    drawn = squares[1:].view(np.uint8).reshape(-1, 8).tolist()
    lines += ("$".join(_ROWS[row] for row in rows).rstrip("$") + "$" for rows in drawn)
    branches[:, 1:][branches[:, 1:] != 0] += len(drawn)
    joined = [
        *np.insert(numbers[1:].reshape(-1, 4), 0, LEAF_LEVEL, axis=1).tolist(),
        *branches.tolist(),
    ]
    lines += ("{} {} {} {} {}".format(*node) for node in joined)
    with atomic_write(path) as stream:
        stream.write(to_bytes(lines))
