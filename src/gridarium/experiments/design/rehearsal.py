"""Setting up each combination once, so that a bad one is refused before any run begins.

A source that stands for a folder remembers the files that are read from it here. So the design
that the workers are then given holds those too.
"""

import hashlib
from collections import Counter
from dataclasses import dataclass
from typing import Any

from gridarium.core import limits
from gridarium.core.errors import GridariumError, LimitError, collecting_warnings, warn
from gridarium.core.interrupts import checkpoint
from gridarium.core.world import World, has_an_end
from gridarium.experiments.design.design import Design
from gridarium.experiments.entries import STEP
from gridarium.output.chart import charts_of


@dataclass(frozen=True)
class Rehearsal:
    """What a sweep's worlds tell of their runs while they are still at step 0."""

    examples: dict[str, Any]
    """A value for each key of the summaries. It is None for a key that comes only on settling."""
    shared_keys: set[str]
    """The keys that every combination has."""
    has_cap: bool
    """Whether the runs are meant to settle, so that one that does not has hit a cap."""
    usual_y: str
    """The key that a chart shows if the user does not say."""
    charted: list[str]
    """The stats in the world's own charts."""
    looked_up: dict[int, str]
    """By the number of each combination that reads more than its settings hold: a hash of that."""


def rehearse(design: Design) -> Rehearsal:
    """Set up every combination. A warning that several of them share is given only once."""
    examples: dict[str, Any] = {}
    key_counts: Counter[str] = Counter()
    doubts: dict[str, None] = {}  # A dict, unlike a set, keeps them in order.
    looked_up = {}
    for combination in range(design.combination_count):
        checkpoint()
        with collecting_warnings() as messages:
            world = _set_up(design, combination * design.seed_count)
        if text := world._looked_up():
            looked_up[combination] = hashlib.sha256(text.encode()).hexdigest()
        doubts |= dict.fromkeys(messages)
        summary = world.summary()
        examples |= summary
        key_counts.update(summary.keys())
    for message in doubts:
        warn(message)
    for key in world.outcomes:
        examples.setdefault(key, None)
    charted = [key for chart in charts_of(world) for key in chart.series]
    return Rehearsal(
        examples,
        shared_keys={key for key, count in key_counts.items() if count == design.combination_count},
        has_cap=design.until_settled or has_an_end(world),
        usual_y=_usual_y(world, charted, design.until_settled),
        charted=charted,
        looked_up=looked_up,
    )


def _set_up(design: Design, run: int) -> World:
    """A run's world at step 0. An error says which combination is at fault."""
    try:
        world, plan = design.start(run)
        is_length_known = not plan.until_settled
        if design.every and is_length_known and (plan.steps // plan.every) > limits.SWEEP_ROWS:
            raise LimitError(f"a run may have {limits.SWEEP_ROWS:,} rows; raise every")
    except GridariumError as error:
        if not design.varied:
            raise
        labels = design.labels(run)
        combination = ", ".join(f"{axis.name}={labels[axis.name]}" for axis in design.varied)
        raise type(error)(f"with {combination}: {error}") from None
    return world


def _usual_y(world: World, charted: list[str], until_settled: bool) -> str:
    """The time taken to settle, if the runs wait for that, or else the world's first stat."""
    keys = world.outcomes if until_settled else charted
    return keys[0] if keys else STEP
