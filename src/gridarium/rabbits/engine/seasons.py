"""How much the grass grows in a turn, through the year and on each kind of soil."""

import math

from gridarium.rabbits.engine.feeding import Soil
from gridarium.rabbits.engine.herd import in_units
from gridarium.rabbits.settings import RabbitsSettings

_NAMES = ("spring", "summer", "autumn", "winter")


def warmth_at(settings: RabbitsSettings, step: int) -> float:
    """From -1 in the depth of winter to 1 in high summer. Step 0 is the middle of spring."""
    return math.sin(math.tau * (step % settings.year_length) / settings.year_length)


def season_at(settings: RabbitsSettings, step: int) -> str:
    quarters = len(_NAMES) * (step % settings.year_length) / settings.year_length
    return _NAMES[int(quarters + 0.5) % len(_NAMES)]


def soils_for(settings: RabbitsSettings, step: int, turns: int) -> tuple[Soil, Soil]:
    """The good soil and the poor, with all their growth in so many turns after a step."""
    return _soil(settings, step, turns, 1), _soil(settings, step, turns, settings.poor_soil)


def _soil(settings: RabbitsSettings, step: int, turns: int, share: float) -> Soil:
    usual = settings.grass_growth * share
    most = in_units(settings.grass_max * share)
    if settings.seasons == 0:
        return Soil(min(turns * in_units(usual), most), most)

    def growth_in(count: int) -> int:
        warmths = (warmth_at(settings, step + turn + 1) for turn in range(count))
        return sum(in_units(usual * (1 + (settings.seasons * warmth))) for warmth in warmths)

    years, rest = divmod(turns, settings.year_length)
    growth = growth_in(rest) + (years * growth_in(settings.year_length) if years else 0)
    return Soil(min(growth, most), most)
