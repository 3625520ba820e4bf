"""The *state* reply, from which the page builds its tools, controls and menus.

It holds what changes only when the user does something. What changes as the world runs is in each
frame. `static/protocol.js` describes the fields of both.
"""

from dataclasses import asdict
from typing import Any

from gridarium.core.world import World, has_an_end
from gridarium.output.chart import charts_of
from gridarium.playground.runs.tab import Tab
from gridarium.playground.runs.undo import Entry
from gridarium.playground.saving.downloads import download_kinds
from gridarium.playground.setups.choices import preset_name
from gridarium.playground.setups.controls import controls_of
from gridarium.playground.setups.lessons import descriptions_of_presets, lesson_of


def gist_of(tab: Tab) -> tuple[object, ...]:
    """The parts of a tab's state that a stroke, a replay or a failure can change."""
    undos = tab.history.undos
    return (
        tab.run.number,
        tab.player.is_moving,
        tab.player.has_later_edits,
        tab.world.settings,
        tab.world.display.charts,
        id(undos[-1]) if undos else None,
    )


def state_of(tab: Tab, is_an_answer: bool = True) -> dict[str, Any]:
    """The reply that describes a tab to the page, in answer to a command or of its own accord."""
    world = tab.world
    display = world.display
    lesson = lesson_of(world)
    return {
        "type": "state",
        "world": world.name,
        "isAnAnswer": is_an_answer,
        "run": tab.run.number,
        "about": display.about,
        "description": "" if lesson else world.description,
        "lesson": lesson,
        "finishes": has_an_end(world),
        "clock": display.clock,
        "running": tab.player.is_moving,
        "rate": tab.player.pace.rate,
        "hasLaterEdits": tab.player.has_later_edits,
        "selection": tab.run.selection,
        "bounds": world.bounds,
        "bounded": world.bounded,
        "projection": asdict(display.projection) if display.projection else None,
        "backdrop": None if world.bounded else world.colors[0],
        "controls": _controls_with_values(world),
        "presets": _as_choices(descriptions_of_presets(world)),
        "preset": preset_name(world),
        "tools": [{"name": name, **asdict(tool)} for name, tool in world.tools.items()],
        "tool": display.tool,
        "inset": display.inset,
        "panel": world._for_panel(),
        "brush": display.brush,
        "actions": _actions_with_buttons(world),
        "charts": [asdict(chart) for chart in charts_of(world)],
        "downloads": _as_choices(download_kinds(tab)),
        "undo": _next_label(tab.history.undos),
        "redo": _next_label(tab.history.redos),
    }


def _controls_with_values(world: World) -> list[dict[str, Any]]:
    return [
        {
            **asdict(spec),
            "default": spec.as_typed(spec.default),
            "value": spec.as_typed(getattr(world.settings, name)),
        }
        for name, spec in controls_of(type(world.settings)).items()
        if name not in world.display.unused
    ]


def _actions_with_buttons(world: World) -> list[dict[str, str]]:
    return [
        {"name": name, "label": action.label}
        for name, action in world.actions.items()
        if action.label
    ]


def _as_choices(descriptions: dict[str, str]) -> list[dict[str, str]]:
    return [{"name": name, "description": text} for name, text in descriptions.items()]


def _next_label(entries: list[Entry]) -> str | None:
    return entries[-1].label if entries else None
