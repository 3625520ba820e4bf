"""How far a run goes, and how often it is sampled."""

from dataclasses import dataclass
from typing import Self

from gridarium.core.parsing.numbers import parse_count
from gridarium.core.world import World, check_is_world, has_an_end, settle_cap


@dataclass(frozen=True)
class Plan:
    """What the user asked of a run, checked, and with the world's defaults filled in."""

    steps: int
    """How many steps to take; or with `until_settled`, the most."""
    every: int
    """The number of steps from one sample to the next."""
    until_settled: bool
    is_every_given: bool
    """If the user did not give `every`, a recorder may choose a gap that suits it better."""
    watch: bool = False
    """Whether a run that takes all its steps looks for settling on the way."""
    steps_done: int = 0
    """The steps that were taken before the run was cut off, from which its samples are counted."""

    @classmethod
    def of(cls, world: World, steps: object, every: object, until_settled: bool) -> Self:
        check_is_world(world)
        if steps is None:
            steps = settle_cap(world) if until_settled else world.default_steps
        return cls(
            steps=parse_count("steps", steps),
            every=1 if every is None else parse_count("every", every, 1),
            # Steps past the end of a world that has one are never taken.
            until_settled=until_settled or has_an_end(world),
            is_every_given=every is not None,
        )
