"""Which runs a sweep is made of.

A *combination* gives each varied setting one of its values, and is run once with each seed. Runs
are numbered as an odometer counts, with the seed as the wheel that turns fastest.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from gridarium.core import limits
from gridarium.core.errors import LimitError, SettingError, quote, suggest
from gridarium.core.parsing.numbers import parse_count
from gridarium.core.settings.model import Settings
from gridarium.core.settings.specs import specs
from gridarium.core.world import World, with_files_read
from gridarium.experiments.design.axes import Axis, CountedSeeds
from gridarium.experiments.design.values import values_of
from gridarium.experiments.entries import SEED
from gridarium.output.plan import Plan


@dataclass(frozen=True)
class Design:
    """All that is needed to do any run of a sweep.

    It holds the content of every file that it names, so it can travel to another computer.
    """

    kind: type[World]
    fixed: dict[str, Any]
    """The settings that every run shares."""
    axes: list[Axis]
    """The varied settings, and last of all the seed."""
    steps: int | None
    every: int | None
    until_settled: bool

    @classmethod
    def of(
        cls,
        kind: type[World],
        fixed: Mapping[str, Any],
        vary: Mapping[str, Any],
        *,
        seeds: object = None,
        steps: object = None,
        every: object = None,
        until_settled: bool = False,
    ) -> Self:
        """The design that a user's arguments ask for. Any count among them may be text."""
        fixed = with_files_read(kind, dict(fixed))
        model = _model_for(kind, fixed, vary)
        _check_names(kind, model, fixed, vary)
        vary = dict(vary)
        if SEED in fixed:  # The seed is always an axis, even if it has only one value.
            vary[SEED] = [fixed.pop(SEED)]
        axes = _axes(kind, model, vary, seeds)
        return cls(
            kind=kind,
            fixed=fixed,
            axes=axes,
            steps=None if steps is None else parse_count("steps", steps),
            every=None if every is None else parse_count("every", every, 1),
            until_settled=until_settled,
        )

    @property
    def varied(self) -> list[Axis]:
        """The axes other than the seed."""
        return self.axes[:-1]

    @property
    def seed_count(self) -> int:
        return len(self.axes[-1])

    @property
    def combination_count(self) -> int:
        return math.prod(len(axis) for axis in self.varied)

    @property
    def run_count(self) -> int:
        return self.combination_count * self.seed_count

    def run_at(self, places: Sequence[int]) -> int:
        """The number of the run that has these places along the axes."""
        run = 0
        for axis, place in zip(self.axes, places, strict=True):
            run = (run * len(axis)) + place
        return run

    def labels(self, run: int) -> dict[str, str]:
        """The label of each axis in a run, by the setting's name."""
        return {axis.name: axis.label(place) for axis, place in self._places(run)}

    def values(self, run: int) -> dict[str, Any]:
        """The value of each axis in a run, by the setting's name."""
        return {axis.name: axis.values[place] for axis, place in self._places(run)}

    def start(self, run: int) -> tuple[World, Plan]:
        """A run's world at step 0, and how far it is to go."""
        world = self.kind(threads=1, **self.fixed, **self.values(run))
        return world, Plan.of(world, self.steps, self.every, self.until_settled)

    def _places(self, run: int) -> list[tuple[Axis, int]]:
        places = []
        for axis in reversed(self.axes):
            run, place = divmod(run, len(axis))
            places.append((axis, place))
        return places[::-1]


def _model_for(
    kind: type[World], fixed: Mapping[str, Any], vary: Mapping[str, Any]
) -> type[Settings]:
    """The world's settings, with any that the arguments of the first run bring with them."""
    known = specs(kind.settings_model)
    if all(name in known for name in (*fixed, *vary)):
        return kind.settings_model
    firsts = {name: values_of(known[name], vary[name])[0] for name in vary if name in known}
    return kind.settings_model._extended_for({**fixed, **with_files_read(kind, firsts)})


def _check_names(
    kind: type[World], model: type[Settings], fixed: Mapping[str, Any], vary: Mapping[str, Any]
) -> None:
    known = specs(model)
    for name in (*fixed, *vary):
        if name not in known:
            advice = suggest(str(name), known)
            raise SettingError(f"{kind.name} has no setting {quote(name)}; {advice}")
        if name in fixed and name in vary:
            raise SettingError(f"{name} is both set and varied; leave one out")


def _axes(
    kind: type[World], model: type[Settings], vary: Mapping[str, Any], seeds: object
) -> list[Axis]:
    """An axis for each varied setting, and then one for the seed."""
    if seeds is not None and SEED in vary:
        raise SettingError("seeds K means seeds 0 to K - 1, so leave out the setting seed")
    seed_count = 1 if seeds is None else parse_count("seeds", seeds, 1, limits.SWEEP_VALUES)
    known = specs(model)
    values = {name: values_of(known[name], given) for name, given in vary.items()}

    # Making an axis reads its files and checks its values, so the limit is checked first.
    run_count = seed_count * math.prod(map(len, values.values()))
    if run_count > limits.SWEEP_RUNS:
        raise LimitError(f"that is {run_count:,} runs; the limit is {limits.SWEEP_RUNS:,}")

    varied = [Axis(kind, model, name, values[name]) for name in values if name != SEED]
    if SEED in values:
        return [*varied, Axis(kind, model, SEED, values[SEED])]
    return [*varied, CountedSeeds(seed_count)]
