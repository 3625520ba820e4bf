"""Checking an output, and finding out by brute force whether one exists. No solver code is used."""

import functools
import itertools
from xml.etree import ElementTree

import numpy as np


def windows(grid, n, periodic):
    """Each n x n window of a grid, as nested tuples, by the (x, y) of its top left corner."""
    rows = [[tuple(np.ravel(cell)) for cell in row] for row in np.asarray(grid).tolist()]
    width, height = len(rows[0]), len(rows)
    margin = 0 if periodic else n - 1

    def row_of_window(left, y):
        return tuple(rows[y % height][x % width] for x in range(left, left + n))

    found = {}
    for top in range(height - margin):
        for left in range(width - margin):
            found[left, top] = tuple(row_of_window(left, y) for y in range(top, top + n))
    return found


def patterns(sample, n, symmetry, periodic):
    """Every window of a sample with its first `symmetry` variants, repeats and all."""
    for window in windows(sample, n, periodic).values():
        variants = []
        for _ in range(4):
            variants += [window, _mirrored(window)]
            window = _turned(window)
        yield from variants[:symmetry]


def _mirrored(rows):
    return tuple(row[::-1] for row in rows)


def _turned(rows):
    """The rows after a quarter turn anticlockwise, which brings the last column to the top."""
    return _columns(rows)[::-1]


def _columns(rows):
    return tuple(zip(*rows, strict=True))


def stray_windows(output, sample, n=3, symmetry=8, periodic_input=True, periodic=False):
    """The corners of the output's windows that are not patterns of the sample."""
    known = set(patterns(sample, n, symmetry, periodic_input))
    found = windows(output, n, periodic)
    return [corner for corner, window in found.items() if window not in known]


def neighbors(grid, periodic=False):
    """The (left, right) pairs of a grid, and its (above, below) pairs."""
    return _pairs_along(grid, periodic), _pairs_along(_columns(grid), periodic)


def _pairs_along(lines, periodic):
    pairs = set()
    for line in lines:
        pairs.update(itertools.pairwise(line))
        if periodic:
            pairs.add((line[-1], line[0]))
    return pairs


# A shape with each letter's symmetry. Turning and mirroring it tells the orientations apart.
SHAPES = {
    "X": "...|.#.|...",
    "I": ".#.|.#.|.#.",
    "\\": "#..|.#.|..#",
    "L": ".#.|.##|...",
    "T": "...|###|.#.",
    "F": ".##|.#.|...",
}


def tileset_rules(path):
    """The pairs that an XML tileset allows, found by moving its written pairs about as pictures."""
    root = ElementTree.parse(path).getroot()
    letters = {tile.get("name"): tile.get("symmetry", "X") for tile in root.find("tiles")}

    @functools.cache
    def picture_of(name, move="0"):
        """The tile's shape, with its name added to every cell."""
        shape = np.array([list(row) for row in SHAPES[letters[name]].split("|")])
        shape = np.rot90(shape, int(move) % 4)
        if int(move) >= 4:
            shape = np.fliplr(shape)
        return np.char.add(shape, name)

    def name_of(picture):
        name = picture[1, 1].removeprefix("#")
        moves = [move for move in range(8) if np.array_equal(picture_of(name, move), picture)]
        return f"{name} {moves[0]}"

    across = set()
    down = set()
    for rule in root.find("neighbors"):
        pair = np.hstack([picture_of(*rule.get(side).split()) for side in ("left", "right")])
        for face_up, quarter_turns in itertools.product((pair, np.fliplr(pair)), range(4)):
            moved = np.rot90(face_up, quarter_turns)
            if quarter_turns % 2 == 0:
                left, right = np.hsplit(moved, 2)
                across.add((name_of(left), name_of(right)))
            else:
                above, below = np.vsplit(moved, 2)
                down.add((name_of(above), name_of(below)))
    return across, down


def has_an_answer(tiles, across, down, width, height, periodic):
    """Whether any grid keeps the rules, found by stacking every row that does."""
    every_row = itertools.product(tiles, repeat=width)
    rows = [row for row in every_row if _pairs_along([row], periodic) <= across]
    rows_below = {}
    for upper in rows:
        rows_below[upper] = [row for row in rows if set(zip(upper, row, strict=True)) <= down]

    for top_row in rows:
        bottom_rows = {top_row}
        for _ in range(height - 1):
            bottom_rows = {lower for upper in bottom_rows for lower in rows_below[upper]}
        if periodic:
            bottom_rows = {row for row in bottom_rows if top_row in rows_below[row]}
        if bottom_rows:
            return True
    return False
