"""What the page is told of a tab: its state, and its frames."""

import math
from dataclasses import asdict
from typing import Any

from gridarium.core.errors import SettingError
from gridarium.core.geometry.bounds import Bounds
from gridarium.core.geometry.view import View, whole_scale
from gridarium.core.parsing.numbers import as_typed
from gridarium.core.world import World, has_an_end
from gridarium.output.chart import charts_of
from gridarium.playground.protocol import Viewport
from gridarium.playground.runs.tab import Tab
from gridarium.playground.saving.downloads import kinds_for
from gridarium.playground.saving.recipe import chosen_settings, preset_name
from gridarium.playground.setups.menu import controls_of

_MOST_PIXELS = 2_400_000


def state_of(tab: Tab) -> dict[str, Any]:
    """What changes only when the user does something."""
    world, display, history = tab.world, tab.world.display, tab.history
    controls = controls_of(type(world.settings))
    return {
        "type": "state",
        "world": world.name,
        "run": tab.run,
        "about": display.about,
        "description": world.description,
        "finishes": has_an_end(world),
        "clock": display.clock,
        "running": tab.running or tab.destination is not None,
        "rate": tab.pace.rate,
        "bounds": world.bounds,
        "bounded": world.bounded,
        "backdrop": None if world.bounded else world.colors[0],
        "controls": [
            asdict(spec) | {"value": as_typed(getattr(world.settings, name))}
            for name, spec in controls.items()
            if name not in display.unused
        ],
        "address": {
            name: item for name, item in chosen_settings(world).items() if name in controls
        },
        "presets": [
            {"name": name, "description": one.description} for name, one in world.presets.items()
        ],
        "preset": preset_name(world),
        "tools": [{"name": name, **asdict(tool)} for name, tool in world.tools.items()],
        "tool": display.tool,
        "inset": display.inset,
        "brush": display.brush,
        "actions": [
            {"name": name, "label": one.label} for name, one in world.actions.items() if one.label
        ],
        "charts": [asdict(chart) for chart in charts_of(world)],
        "downloads": [
            {"name": kind, "description": text} for kind, text in kinds_for(world).items()
        ],
        "undo": history.undos[-1].label if history.undos else None,
        "redo": history.redos[-1].label if history.redos else None,
    }


def frame_of(tab: Tab, view: View | None, pointer: tuple[int, int] | None) -> dict[str, Any]:
    """All but the pixels."""
    world, timeline = tab.world, tab.timeline
    summary = world.summary()
    length = timeline.last - timeline.first
    return {
        "type": "frame",
        "view": view and asdict(view) | {"scale": float(view.scale)},
        "bounds": world.bounds,
        "readout": {key: summary[key] for key in world.display.readout},
        "notice": world.notice,
        "timeline": (world.steps - timeline.first) / length if length else None,
        "pointed": _pointed(world, pointer),
        **tab.stats.news(),
    }


def _pointed(world: World, cell: tuple[int, int] | None) -> dict[str, Any] | None:
    if cell is None:
        return None
    try:
        return {"cell": cell, "facts": world.inspect(*cell)}
    except SettingError:
        return None


def view_for(world: World, viewport: Viewport) -> View | None:
    """The fewest pixels that fill the viewport without loss. The page enlarges them."""
    left, top = math.floor(viewport.x), math.floor(viewport.y)
    right = left + math.ceil(viewport.width / viewport.scale) + 1
    bottom = top + math.ceil(viewport.height / viewport.scale) + 1
    x, y, width, height = world.bounds
    left, top, right, bottom = (
        max(left, x),
        max(top, y),
        min(right, x + width),
        min(bottom, y + height),
    )
    if left >= right or top >= bottom:
        return None
    scale = min(viewport.scale, world.display.detail)
    scale = scale if scale >= world.display.least_detail else min(scale, 1)
    # A very dense screen gets a half or a third of its pixels each way, which stays sharp.
    pixels = (right - left) * scale * (bottom - top) * scale
    scale = whole_scale(scale / math.ceil(math.sqrt(pixels / _MOST_PIXELS)))
    block = max(1, round(1 / scale))  # Blocks keep their cells as the view is dragged.
    left, top = left - left % block, top - top % block
    return View.of(Bounds(left, top, right - left, bottom - top), scale)
