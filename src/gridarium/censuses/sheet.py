"""A sheet of the commonest objects of a census, each drawn with its name and its count."""

import math
import textwrap
from pathlib import Path
from typing import Any

import numpy as np

from gridarium.core import limits
from gridarium.core.geometry.bounds import Bounds
from gridarium.core.parts import BLUE, ORANGE
from gridarium.life.files.formats import read_pattern_file
from gridarium.life.render import palette_for
from gridarium.life.rules.library import Library
from gridarium.life.rules.rule import Rule
from gridarium.life.steppers.stepper import States
from gridarium.output.figures import new_figure, save_figure

_MOST_OBJECTS = 60
_MOST_COLUMNS = 10
_LEAST_COLUMNS = 6
_INCHES_PER_OBJECT = (1.15, 1.55)
_LEAST_SIDE = 7  # Small objects are all drawn to one scale, in a square of so many cells.
_LONGEST_SIDE_WITH_LINES = 40
_LETTERS_IN_A_LINE = 18
_INK_BY_KIND = {"oscillator": BLUE, "spaceship": ORANGE}


def draw_sheet(answer: dict[str, Any], rule: Rule, path: Path) -> None:
    objects = answer["objects"][:_MOST_OBJECTS]
    columns = max(_LEAST_COLUMNS, min(len(objects), _MOST_COLUMNS))
    rows = max(1, math.ceil(len(objects) / columns))
    width, height = _INCHES_PER_OBJECT
    figure = new_figure(width * columns, 0.7 + (height * rows))
    figure.suptitle(_title(answer, len(objects)), parse_math=False, fontsize=11)
    places = figure.add_gridspec(rows, columns)
    for index, found in enumerate(objects):
        _draw_object(figure.add_subplot(places[divmod(index, columns)]), found, rule)
    save_figure(figure, path)


def _title(answer: dict[str, Any], shown: int) -> str:
    total = sum(found["count"] for found in answer["objects"])
    sorts = len(answer["objects"])
    title = (
        f"{answer['soups']:,} soups under {answer['rule']}, {answer['symmetry']}, seed "
        f"{answer['seed']}\n{total:,} objects of {sorts:,} sorts"
    )
    return title if shown == sorts else f"{title}, of which these are the commonest {shown}"


def _draw_object(axes: Any, found: dict[str, Any], rule: Rule) -> None:
    from matplotlib.colors import to_rgb

    colors = palette_for(rule, "print").states / 255
    if found["apgcode"] and found["kind"] in _INK_BY_KIND:
        colors[1] = to_rgb(_INK_BY_KIND[found["kind"]])
    states = _in_a_square(found, rule)
    axes.imshow(colors[states], interpolation="nearest")
    if len(states) <= _LONGEST_SIDE_WITH_LINES:
        edges = np.arange(len(states) + 1) - 0.5
        for draw_lines in (axes.hlines, axes.vlines):
            draw_lines(edges, edges[0], edges[-1], color="#d5d9e0", linewidth=0.5, clip_on=False)
    axes.set_axis_off()

    name = found["name"] or found["apgcode"] or f"period {found['period']}"
    name = textwrap.fill(name, _LETTERS_IN_A_LINE, max_lines=2, placeholder="...")
    axes.set_title(f"{name}\n{found['count']:,}", fontsize=8, pad=3, parse_math=False)


def _in_a_square(found: dict[str, Any], rule: Rule) -> States:
    """The cells of an object, with a margin. One that was too large to spell out has none."""
    text = found["apgcode"] or found["rle"]
    if text.startswith("ov_"):
        return np.zeros((_LEAST_SIDE, _LEAST_SIDE), np.uint8)
    # The object's rule may be from a file, so we read its states under one that has them all.
    library = Library(chosen="/2/256" if rule.states > 2 and not found["apgcode"] else None)
    cells = read_pattern_file(text.encode(), text, library, limits.WHOLE).sparse()
    x, y, width, height = cells.bounds
    side = max(_LEAST_SIDE, width + 2, height + 2)
    corner = x - ((side - width) // 2), y - ((side - height) // 2)
    return cells.to_states(Bounds(*corner, side, side))
