"""One world as the playground holds it: its pace, and what the page needs to know about it."""

import io
import itertools
import math
import time
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from gridarium.core.errors import SettingError, quote, suggest
from gridarium.core.files import read_stream
from gridarium.core.settings import specs
from gridarium.core.source import Source
from gridarium.core.view import Picture, View, whole_scale
from gridarium.core.world import World
from gridarium.output.chart import charts_of
from gridarium.output.table import row_of
from gridarium.playground.protocol import Viewport

_STEPPING_SECONDS = 0.012  # of each frame; the rest is for drawing and sending
_MOST_SECONDS_OWED = 0.1
_SAMPLES_PER_FRAME = 8
_STEPS_ALL_SAMPLED = 64  # However fast it runs, the opening is reported step by step.

_run_numbers = itertools.count()


class Tab:
    def __init__(self, world: World) -> None:
        self._load(world)

    def _load(self, world: World) -> None:
        self.rate = world.rate
        self.running = not (world.preset and world.preset.paused)
        self.start_over(world)

    def start_over(self, world: World) -> None:
        self.world = world
        self._run_number = next(_run_numbers)
        self._samples = [row_of(world)]
        self._stride = 1
        self._owed = 0.0
        self._clock = time.monotonic()

    def randomize(self) -> None:
        world = self.world.randomized()
        if world.preset is not self.world.preset:
            self.rate = world.rate
        self.start_over(world)

    def load_preset(self, name: str) -> None:
        kind = type(self.world)
        if name not in kind.presets:
            raise SettingError(f"there is no preset {quote(name)}; {suggest(name, kind.presets)}")
        # A Source is taken as it stands, so a file that happens to have this name is not opened.
        self._start_from(Source(name), {})

    def open(self, name: str, content: bytes, settings: Mapping[str, object]) -> None:
        for setting in settings:
            self._control(setting)
        self._start_from(Source(name, read_stream(io.BytesIO(content), name)), settings)

    def _start_from(self, source: Source, settings: Mapping[str, object]) -> None:
        old = self.world.settings
        kept = {name: getattr(old, name) for name in old.kept_across_presets}
        self._load(type(self.world)(source, threads=self.world.threads, **{**kept, **settings}))

    def change(self, name: str, value: object) -> None:
        """A live setting takes effect at once; any other starts the run again."""
        if self._control(name)["live"]:
            self.world.configure(**{name: value})
        else:
            self.start_over(self.world.restarted(**{name: value}))

    def _control(self, name: str) -> dict[str, Any]:
        known = {spec["name"]: spec for spec in self._controls()}
        if name not in known:
            raise SettingError(f"there is no control {quote(name)}; {suggest(name, known)}")
        return known[name]

    def seconds_until_due(self) -> float:
        return max(0.0, (1 - self._owed) / self.rate - (time.monotonic() - self._clock))

    def set_pace(self, running: bool, rate: float) -> None:
        self.running, self.rate = running, rate
        self._owed, self._clock = 0.0, time.monotonic()

    def catch_up(self) -> None:
        """Take the steps that have fallen due, as far as one frame's time allows."""
        began = time.monotonic()
        most = 1 + self.rate * _MOST_SECONDS_OWED
        self._owed = min(most, self._owed + self.rate * (began - self._clock))
        self._clock = began
        while self._owed >= 1 and (now := time.monotonic()) < began + _STEPPING_SECONDS:
            count = min(self._stride, math.ceil(self._owed / _SAMPLES_PER_FRAME))
            count = count if self.world.steps >= _STEPS_ALL_SAMPLED else 1
            self.step(count)
            self._owed -= count
            if time.monotonic() - now > _STEPPING_SECONDS:
                self._stride = max(1, count // 2)
            elif time.monotonic() - now < _STEPPING_SECONDS / _SAMPLES_PER_FRAME:
                self._stride = max(self._stride, 2 * count)

    def step(self, count: int) -> None:
        world, before = self.world, self.world.steps
        if world.bounded and not world.settled:
            world.run_until_settled(count)
        else:
            world.step(count)
        if world.steps > before:
            self._samples.append(row_of(world))

    def act(self, action: str) -> None:
        before = self.world.steps
        self.world.act(action)
        if self.world.steps > before:
            self._samples.append(row_of(self.world))

    def state(self) -> dict[str, Any]:
        """What changes only when the user does something."""
        world = self.world
        presets = world.presets.items()
        return {
            "type": "state",
            "world": world.name,
            "run": self._run_number,
            "about": world.display.about,
            "running": self.running,
            "rate": self.rate,
            "bounds": world.bounds,
            "bounded": world.bounded,
            "controls": self._controls(),
            "presets": [{"name": name, "description": one.description} for name, one in presets],
            "preset": next((name for name, one in presets if one is world.preset), None),
            "tools": [{"name": name, **asdict(tool)} for name, tool in world.tools.items()],
            "tool": world.display.tool,
            "inset": world.display.inset,
            "brush": world.display.brush,
            "actions": [{"name": name, "label": label} for name, label in world.actions.items()],
            "charts": [asdict(chart) for chart in charts_of(world)],
        }

    def frame(
        self, viewport: Viewport | None, pointer: tuple[int, int] | None
    ) -> tuple[dict[str, Any], Picture | None]:
        world = self.world
        summary = world.summary()
        view = self._view_for(viewport) if viewport else None
        samples, self._samples = self._samples, []
        header = {
            "view": view and asdict(view),
            "bounds": world.bounds,
            "readout": {key: summary[key] for key in world.display.readout},
            "notice": world.notice,
            "samples": samples,
            "pointed": self._pointed(pointer),
        }
        return header, world.render(view) if view else None

    def _controls(self) -> list[dict[str, Any]]:
        """Settings that name files are left out: the browser must never choose a path."""
        settings = self.world.settings
        return [
            asdict(spec) | {"value": getattr(settings, name)}
            for name, spec in specs(type(settings)).items()
            if spec.kind != "file" and name != settings.argument
        ]

    def _pointed(self, cell: tuple[int, int] | None) -> dict[str, Any] | None:
        if cell is None:
            return None
        try:
            return {"cell": cell, "facts": self.world.inspect(*cell)}
        except SettingError:
            return None

    def _view_for(self, viewport: Viewport) -> View | None:
        """The fewest pixels that fill the viewport without loss. The page enlarges them."""
        scale = whole_scale(min(viewport.scale, self.world.display.detail))
        block = max(1, round(1 / scale))  # Blocks keep their cells as the view is dragged.
        left, top = (int(corner // block) * block for corner in (viewport.x, viewport.y))
        right = math.ceil(viewport.x + viewport.width / viewport.scale)
        bottom = math.ceil(viewport.y + viewport.height / viewport.scale)
        if self.world.bounded:
            _, _, width, height = self.world.bounds
            left, top, right, bottom = (
                max(left, 0),
                max(top, 0),
                min(right, width),
                min(bottom, height),
            )
        if left >= right or top >= bottom:
            return None
        return View.of((left, top, right - left, bottom - top), scale)
