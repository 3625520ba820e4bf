"""Life, slowly and obviously."""

import base64
import re

import numpy as np


def step(cells, rule="B3/S23", edges="wrap"):
    """`rule` is birth/survival counts, or a MAP of 86 characters."""
    height, width = cells.shape
    padded = np.pad(cells, 1, mode="wrap" if edges == "wrap" else "constant").astype(int)
    block = [padded[y : y + height, x : x + width] for y in range(3) for x in range(3)]
    if rule.startswith("MAP"):
        outcomes = np.unpackbits(np.frombuffer(base64.b64decode(rule[3:] + "=="), np.uint8))
        return outcomes[sum(cell << 8 - place for place, cell in enumerate(block))]
    birth, survival = ([int(digit) for digit in part[1:]] for part in rule.split("/"))
    neighbours = sum(block) - cells
    alive = np.where(cells, np.isin(neighbours, survival), np.isin(neighbours, birth))
    return alive.astype(np.uint8)


def run(cells, generations, rule="B3/S23", edges="wrap"):
    for _ in range(generations):
        cells = step(cells, rule, edges)
    return cells


def cycle(cells, rule="B3/S23", edges="wrap"):
    """(settled_at, period), by remembering every grid."""
    seen = {}
    while cells.tobytes() not in seen:
        seen[cells.tobytes()] = len(seen)
        cells = step(cells, rule, edges)
    return seen[cells.tobytes()], len(seen) - seen[cells.tobytes()]


def read_rle(text):
    """The cells inside the header's box, from a clean file."""
    header, *lines = (line for line in text.splitlines() if not line.startswith("#"))
    width, height = map(int, re.findall(r"\d+", header)[:2])
    cells = np.zeros((height, width), np.uint8)
    x = y = 0
    for count, symbol in re.findall(r"(\d*)([bo$])", "".join(lines).partition("!")[0]):
        count = int(count or 1)
        if symbol == "$":
            x, y = 0, y + count
        else:
            cells[y, x : x + count] = symbol == "o"
            x += count
    return cells
