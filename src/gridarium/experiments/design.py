"""Which runs a sweep is made of. Runs are numbered, with the seed changing fastest."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

from gridarium.core import limits
from gridarium.core.errors import (
    GridariumError,
    LimitError,
    SettingError,
    collecting_warnings,
    quote,
    suggest,
    warn,
)
from gridarium.core.interrupts import checkpoint
from gridarium.core.parsing.numbers import parse_count
from gridarium.core.settings.specs import specs
from gridarium.core.world import World, with_files_read
from gridarium.experiments.axes import Axis, Seeds
from gridarium.experiments.values import values_of
from gridarium.output.plan import Plan


@dataclass(frozen=True)
class Design:
    """It holds the content of every file that it names, so it can travel to another computer."""

    kind: type[World]
    fixed: dict[str, Any]
    axes: list[Axis]
    """The last is the seed."""
    steps: int | None
    every: int | None
    until_settled: bool

    @classmethod
    def of(
        cls,
        kind: type[World],
        fixed: Mapping[str, Any],
        vary: Mapping[str, Any],
        seeds: object,
        steps: object,
        every: object,
        until_settled: bool,
    ) -> Self:
        known, fixed, vary = specs(kind.settings_model), dict(fixed), dict(vary)
        for name in (*fixed, *vary):
            if name not in known:
                raise SettingError(
                    f"{kind.name} has no setting {quote(name)}; {suggest(str(name), known)}"
                )
            if name in fixed and name in vary:
                raise SettingError(f"{name} is both set and varied; leave one out")
        if seeds is not None and ("seed" in fixed or "seed" in vary):
            raise SettingError("seeds K means seeds 0 to K - 1, so leave out the setting seed")
        count = parse_count("seeds", 1 if seeds is None else seeds, 1, limits.SWEEP_VALUES)
        if "seed" in fixed or "seed" in vary:
            vary["seed"] = vary.pop("seed") if "seed" in vary else [fixed.pop("seed")]
        lists = {name: values_of(known[name], given) for name, given in vary.items()}
        if (runs := count * math.prod(map(len, lists.values()))) > limits.SWEEP_RUNS:
            raise LimitError(f"that is {runs:,} runs; the limit is {limits.SWEEP_RUNS:,}")
        axes = [Axis(kind, name, values) for name, values in lists.items()]
        axes += [] if "seed" in vary else [Seeds(count)]
        return cls(
            kind,
            with_files_read(kind, fixed),
            axes,
            None if steps is None else parse_count("steps", steps),
            None if every is None else parse_count("every", every, 1),
            until_settled,
        )

    @property
    def count(self) -> int:
        return math.prod(len(axis.values) for axis in self.axes)

    @property
    def seeds(self) -> int:
        return len(self.axes[-1].values)

    def places(self, run: int) -> list[int]:
        """Which of its values each axis takes."""
        places = []
        for axis in reversed(self.axes):
            run, place = divmod(run, len(axis.values))
            places.append(place)
        return places[::-1]

    def labels(self, run: int) -> list[str]:
        return [axis.label(place) for axis, place in zip(self.axes, self.places(run), strict=True)]

    def start(self, run: int) -> tuple[World, Plan]:
        places = zip(self.axes, self.places(run), strict=True)
        varied = {axis.name: axis.values[place] for axis, place in places}
        world = self.kind(threads=1, **self.fixed, **varied)
        return world, Plan.of(world, self.steps, self.every, self.until_settled)

    def rehearse(self) -> Iterator[World]:
        """Each combination at its start, so that a bad one is refused before any run."""
        doubts: dict[str, None] = {}
        for run in range(0, self.count, self.seeds):
            checkpoint()
            try:
                with collecting_warnings() as messages:
                    world, plan = self.start(run)
                has_known_rows = self.every and not plan.until_settled
                if has_known_rows and plan.steps // plan.every > limits.SWEEP_ROWS:
                    raise LimitError(f"a run may have {limits.SWEEP_ROWS:,} rows; raise every")
            except GridariumError as error:
                pairs = zip(self.axes[:-1], self.labels(run), strict=False)
                where = ", ".join(f"{axis.name}={label}" for axis, label in pairs)
                raise type(error)(f"with {where}: {error}" if where else error) from None
            doubts |= dict.fromkeys(messages)
            yield world
        for message in doubts:
            warn(message)
