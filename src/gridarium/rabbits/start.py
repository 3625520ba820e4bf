"""The ecosystem of step 0: its terrain, full grass, and the first pairs of each species."""

import numpy as np

from gridarium.core.errors import SettingError
from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import Word
from gridarium.core.native.random import keys_for
from gridarium.rabbits.engine.ecosystem import EVERYWHERE, Ecosystem
from gridarium.rabbits.engine.herd import Herd
from gridarium.rabbits.settings import RabbitsSettings
from gridarium.rabbits.species.numbers import setting_for
from gridarium.rabbits.terrain import BURROW, FENCE, GROUNDS, WATER, Terrain, terrain_in

_STEP_BEFORE_THE_START = -1
_FENCE_BETWEEN_BURROWS = 6


def first_ecosystem(settings: RabbitsSettings) -> Ecosystem:
    ecosystem = Ecosystem(settings)
    ecosystem.grass[:] = ecosystem.most_grass
    if settings.terrain is not None:
        _lay(ecosystem, terrain_in(settings.terrain, settings.size))
    elif settings.lesson == "reserve":
        _lay(ecosystem, _reserve(*settings.size))
    ecosystem.survey_ground()

    if settings.pairs > 0:
        ecosystem.add(ecosystem.rabbits, *_places_of_rabbits(ecosystem))
    keys = keys_for(settings.seed or 0, _STEP_BEFORE_THE_START, len(ecosystem.herds))
    for herd, key in zip(ecosystem.herds[1:], keys[1:], strict=True):
        herd.is_awaited = herd.kind.pairs > 0
        if herd.is_awaited and ecosystem.newcomers.is_due(herd, turn=1):
            _release(ecosystem, herd, key)
    return ecosystem


def _lay(ecosystem: Ecosystem, terrain: Terrain) -> None:
    ecosystem.set_ground(EVERYWHERE, EVERYWHERE, GROUNDS[terrain])


def _reserve(width: int, height: int) -> Terrain:
    """A pond, and a fence with burrows under it that closes off a corner of the field."""
    ys, xs = np.ogrid[:height, :width]
    terrain = np.zeros((height, width), np.uint8)
    terrain[np.hypot(((xs / width) - 0.7) / 1.4, (ys / height) - 0.68) < 0.08] = WATER

    right, bottom = (2 * width) // 5, (2 * height) // 5
    for fence in (terrain[: bottom + 1, right], terrain[bottom, : right + 1]):
        fence[:] = FENCE
        fence[_FENCE_BETWEEN_BURROWS // 2 : -1 : _FENCE_BETWEEN_BURROWS] = BURROW
    return terrain


def _places_of_rabbits(ecosystem: Ecosystem) -> tuple[Indices, Indices]:
    """The x and y of each pair: the middle cell, or the next open one, and the rest at random."""
    settings = ecosystem.settings
    width, height = settings.size
    middle = ((height // 2) * width) + (width // 2)
    open_cells = None
    count = width * height
    if ecosystem.field.has_obstacles:
        open_cells = np.flatnonzero(
            (ecosystem.crowds & ecosystem.rabbits.species.barred) == 0
        ).astype(np.int32)
        count = open_cells.size
        _check_room(ecosystem.rabbits, count)
        middle = min(int(np.searchsorted(open_cells, middle)), count - 1)

    # The others are drawn from one cell fewer, and then step over the middle.
    others = np.random.default_rng(settings.seed).choice(
        count - 1, settings.pairs - 1, replace=False
    )
    others[others >= middle] += 1
    chosen = np.append(middle, others)
    ys, xs = np.divmod(chosen if open_cells is None else open_cells[chosen], width)
    return xs, ys


def _release(ecosystem: Ecosystem, herd: Herd, key: Word) -> None:
    _check_room(herd, ecosystem.newcomers.release_starting_pairs(ecosystem.field, herd, key) // 2)


def _check_room(herd: Herd, cells: int) -> None:
    if herd.kind.pairs > cells:
        raise SettingError(
            f"{setting_for(herd.name, 'pairs')} {herd.kind.pairs}: must be from 0 to {cells}, "
            f"since each needs a cell that {herd.kind.plural} can stand in"
        )
