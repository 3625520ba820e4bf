"""Life's settings and its built-in patterns."""

from pydantic import field_validator

from gridarium.core import limits
from gridarium.core.errors import LimitError
from gridarium.core.parts import Preset
from gridarium.core.settings import SIZE_HELP, Settings, Size, setting
from gridarium.core.source import Source
from gridarium.life.notation import parse_rule
from gridarium.life.rule import Edges

CLASSIC_SIZE = (200, 150)
CLASSIC_DENSITY = 0.1
SOUP = "soup"

# Each but the soup is a file in patterns/, which also credits its discoverer.
PRESETS = {
    SOUP: Preset("Cells scattered at random: the classic game."),
    "glider": Preset("The smallest spaceship; it travels diagonally.", steps=40, rate=8),
    "lwss": Preset("The lightweight spaceship; it travels sideways.", steps=40, rate=8),
    "pulsar": Preset("An oscillator of period 3.", steps=30, rate=4),
    "gosper-gun": Preset("Fires a glider every 30 generations.", steps=300),
    "r-pentomino": Preset("Five cells that take 1,103 generations to calm down.", steps=1103),
    "diehard": Preset("Seven cells that vanish at generation 130.", steps=130, rate=15),
    "acorn": Preset("Seven cells that grow for 5,206 generations.", steps=5206),
}


class LifeSettings(Settings):
    """Conway's Game of Life, and every other birth/survival rule."""

    argument = "pattern"
    most_cells = limits.LIFE_CELLS

    pattern: Source | None = setting(
        None,
        "A pattern file, an .npy file, an apgcode, or a built-in name: "
        f"{', '.join(PRESETS)}. If left out, a soup.",
    )
    size: Size | None = setting(
        None, f"{SIZE_HELP} A pattern is centred in it. If left out: the file's own, or 200x150."
    )
    density: float = setting(
        CLASSIC_DENSITY, "The share of a soup's cells that start alive.", low=0, high=1
    )
    rule: str | None = setting(
        None,
        "Neighbour counts for birth and survival, like B36/S23, or a name like HighLife. "
        "If left out: the file's own, or B3/S23.",
        live=True,
    )
    edges: Edges | None = setting(
        None,
        "Whether the edges wrap round, are dead, or are open. If left out: the file's own; "
        "else wrap for a soup, an array or a given size; else open.",
    )

    @field_validator("rule")
    @classmethod
    def _usual_spelling(cls, text: str | None) -> str | None:
        if text is None:
            return None
        rule, shape = parse_rule(text)
        return f"{rule}{shape or ''}"

    @field_validator("size")
    @classmethod
    def _within_limits(cls, size: tuple[int, int] | None) -> tuple[int, int] | None:
        if size:
            check_size("the size", *size)
        return size


def check_size(what: str, width: int, height: int) -> None:
    limits.check_grid(what, width, height, limits.LIFE_CELLS)
    if max(width, height) > limits.LIFE_SIDE:
        raise LimitError(f"{what} is {width}x{height}; the limit is {limits.LIFE_SIDE:,} a side")
