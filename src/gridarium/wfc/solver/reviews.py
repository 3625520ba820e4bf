"""Deciding whether a search has stalled.

The search is reviewed after each *stint* of work. If it needed repairs in that time, it must also
have decided a fair share more of the cells. Work is counted in cells revised, and not in seconds,
so that a run is the same on any computer.
"""

from typing import Annotated, Any, NamedTuple, Self

from pydantic import Field

Count = Annotated[int, Field(ge=-1, lt=2**62)]
"""A value of the tally, with the range that it must be in when it is read from a snapshot."""

_LEAST_STINT = 15_000_000  # A processor does about this much work in a second.
_STINT_PER_CELL = 50
_STINTS_TO_FINISH = 50


class Review(NamedTuple):
    """Three values of the tally, as they were at a review."""

    work: Count = 0
    decided: Count = 0
    repairs: Count = 0

    @classmethod
    def of(cls, tally: Any) -> Self:
        return cls(int(tally["work"]), int(tally["decided"]), int(tally["repairs"]))


def stint_of_work(cell_count: int, option_count: int, effort: float) -> int:
    """How much work is done from one review to the next."""
    per_cell = _STINT_PER_CELL + (option_count // 2)
    return int(effort * (_LEAST_STINT + (cell_count * per_cell)))


def has_stalled(last: Review, now: Review, cell_count: int) -> bool:
    """Whether repairs have kept the search from getting on since the last review."""
    if now.repairs <= last.repairs:
        return False
    steady_pace = cell_count // _STINTS_TO_FINISH
    half_of_the_rest = max((cell_count - last.decided) // 2, 0)
    return now.decided - last.decided <= min(steady_pace, half_of_the_rest)
