"""Life, slowly and obviously, for the tests to compare the engines and the readers with."""

import base64
import re

import numpy as np


def step(cells, rule="B3/S23", edges="wrap"):
    """The next generation. `rule` is birth/survival counts, or a MAP of 86 characters."""
    height, width = cells.shape
    padded = np.pad(cells, 1, mode="wrap" if edges == "wrap" else "constant").astype(int)
    # These nine grids have each cell's neighbours and the cell itself, in reading order.
    block = [padded[y : y + height, x : x + width] for y in range(3) for x in range(3)]
    if rule.startswith("MAP"):
        return _by_map(block, rule)
    return _by_counts(cells, sum(block) - cells, rule)


def _by_map(block, rule):
    table = base64.b64decode(rule.removeprefix("MAP") + "==")
    outcomes = np.unpackbits(np.frombuffer(table, np.uint8))
    # The nine cells are the binary digits of a place in the table.
    place = 0
    for digit in block:
        place = (2 * place) + digit
    return outcomes[place]


def _by_counts(cells, neighbors, rule):
    birth, survival = re.fullmatch(r"B(\d*)/S(\d*)", rule).groups()
    is_born = np.isin(neighbors, [int(digit) for digit in birth])
    survives = np.isin(neighbors, [int(digit) for digit in survival])
    return np.where(cells, survives, is_born).astype(np.uint8)


def run(cells, generations, rule="B3/S23", edges="wrap"):
    for _ in range(generations):
        cells = step(cells, rule, edges)
    return cells


def cycle(cells, rule="B3/S23", edges="wrap"):
    """The first generation that recurs, and its period, found by remembering every grid."""
    seen_at = {}
    generation = 0
    while cells.tobytes() not in seen_at:
        seen_at[cells.tobytes()] = generation
        cells = step(cells, rule, edges)
        generation += 1
    settled_at = seen_at[cells.tobytes()]
    return settled_at, generation - settled_at


def read_rle(text):
    """The cells inside the header's box, from a clean file."""
    header, *lines = [line for line in text.splitlines() if not line.startswith("#")]
    width, height = map(int, re.findall(r"\d+", header)[:2])
    body, _, _ = "".join(lines).partition("!")
    cells = np.zeros((height, width), np.uint8)
    x = y = 0
    for digits, symbol in re.findall(r"(\d*)([bo$])", body):
        count = int(digits or 1)
        if symbol == "$":
            x = 0
            y += count
        else:
            cells[y, x : x + count] = symbol == "o"
            x += count
    return cells
