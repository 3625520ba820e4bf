"""Checking an output, and finding out by brute force whether one exists. No solver code is used."""

import itertools
from pathlib import Path
from xml.etree import ElementTree

import numpy as np


def windows(grid, n, periodic):
    """Each n x n window by the (x, y) of its corner, as nested tuples."""
    rows = [[tuple(np.ravel(cell)) for cell in row] for row in np.asarray(grid).tolist()]
    height, width, short = len(rows), len(rows[0]), 0 if periodic else n - 1
    return {
        (x, y): tuple(
            tuple(rows[(y + j) % height][(x + i) % width] for i in range(n)) for j in range(n)
        )
        for y in range(height - short)
        for x in range(width - short)
    }


def patterns(sample, n, symmetry, periodic):
    """With repeats."""
    for window in windows(sample, n, periodic).values():
        variants = []
        for _ in range(4):
            variants += [window, tuple(row[::-1] for row in window)]
            window = tuple(zip(*window, strict=True))[::-1]
        yield from variants[:symmetry]


def stray_windows(output, sample, n=3, symmetry=8, periodic_input=True, periodic=False):
    known = set(patterns(sample, n, symmetry, periodic_input))
    return [place for place, one in windows(output, n, periodic).items() if one not in known]


def neighbors(grid, periodic=False):
    """The (left, right) pairs of a grid, and its (above, below) pairs."""

    def along(rows):
        return {pair for row in rows for pair in itertools.pairwise([*row, *row[: int(periodic)]])}

    return along(grid), along(list(zip(*grid, strict=True)))


# A shape with each class's symmetry. Turning and mirroring the shape tells the orientations apart.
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
    root = ElementTree.parse(Path(path)).getroot()
    classes = {tile.get("name"): tile.get("symmetry", "X") for tile in root.find("tiles")}

    def shape(name, k="0"):
        drawn = np.array([list(row) for row in SHAPES[classes[name]].split("|")])
        turned = np.rot90(drawn, int(k) % 4)
        return np.char.add(turned[:, ::-1] if int(k) >= 4 else turned, name)

    def named(picture):
        name = picture[1, 1][1:]
        return next(f"{name} {k}" for k in range(8) if np.array_equal(shape(name, k), picture))

    across, down = set(), set()
    for rule in root.find("neighbors"):
        pair = np.hstack([shape(*rule.get(side).split()) for side in ("left", "right")])
        for mirrored, turns in itertools.product((pair, pair[:, ::-1]), range(4)):
            halves = np.split(np.rot90(mirrored, turns), 2, axis=0 if turns % 2 else 1)
            (down if turns % 2 else across).add(tuple(map(named, halves)))
    return across, down


def has_an_answer(tiles, across, down, width, height, periodic):
    rows = [
        row
        for row in itertools.product(tiles, repeat=width)
        if neighbors([row], periodic)[0] <= across
    ]
    below = {a: [b for b in rows if set(zip(a, b, strict=True)) <= down] for a in rows}
    for first in rows:
        reached = {first}
        for _ in range(height - 1 + periodic):
            reached = {b for a in reached for b in below[a]}
        if first in reached if periodic else reached:
            return True
    return False
