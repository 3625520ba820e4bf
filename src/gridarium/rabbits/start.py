"""The ecosystem of step 0: full grass, and the first pairs of rabbits."""

import numpy as np

from gridarium.core.geometry.bounds import Indices
from gridarium.rabbits.ecosystem import Ecosystem
from gridarium.rabbits.settings import RabbitsSettings


def first_ecosystem(settings: RabbitsSettings) -> Ecosystem:
    ecosystem = Ecosystem(settings)
    ecosystem.grass[:] = ecosystem.most_grass
    if settings.pairs > 0:
        width, _ = settings.size
        ys, xs = np.divmod(_places_of_pairs(settings), width)
        ecosystem.add(ecosystem.rabbits, xs, ys)
    return ecosystem


def _places_of_pairs(settings: RabbitsSettings) -> Indices:
    """A cell for each pair, counted in reading order: the middle one, and the rest at random."""
    width, height = settings.size
    middle = ((height // 2) * width) + (width // 2)
    rng = np.random.default_rng(settings.seed)
    # The others are drawn from one cell fewer, and then step over the middle.
    others = rng.choice((width * height) - 1, settings.pairs - 1, replace=False)
    others[others >= middle] += 1
    return np.append(middle, others)
