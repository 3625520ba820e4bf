"""What each command does to the tab on show. Those that choose another tab are in `tabs.py`."""

import math
from fractions import Fraction

from gridarium.core.errors import SettingError
from gridarium.core.files.source import Source
from gridarium.core.geometry.bounds import Bounds
from gridarium.core.limits import Allowance
from gridarium.core.parsing.numbers import parse_count
from gridarium.playground import protocol
from gridarium.playground.protocol import Command, Named, Plain, Reply, parcel
from gridarium.playground.runs import restarting
from gridarium.playground.runs.edits import Deed, Stroke, Tuning
from gridarium.playground.runs.record import Record, Start
from gridarium.playground.runs.tab import Tab
from gridarium.playground.saving.downloads import download
from gridarium.playground.saving.recipe import recipe
from gridarium.playground.setups.controls import control_named
from gridarium.playground.setups.starting import preset_source, start_successor
from gridarium.playground.setups.uploads import read_upload


def apply(
    command: Command, tab: Tab, allowance: Allowance, viewport: protocol.Viewport | None
) -> Reply | None:
    """Carry out a command on a tab, and return its reply if it has one."""
    match command:
        # Moving through time
        case Plain(type="pause"):
            tab.player.pause()
        case Plain(type="resume"):
            tab.player.resume()
        case protocol.Rate():
            tab.player.set_rate(command.steps_per_second)
        case Plain(type="step"):
            tab.player.step()
        case Plain(type="back"):
            _jump(tab, tab.player.place - 1)  # So presses add up, however slow the jump is.
        case Plain(type="finish"):
            _jump(tab, tab.world.steps + tab.world.default_steps)
        case protocol.Go(to=float(share)):
            _jump(tab, _step_at_share(tab, share))
        case protocol.Go(to=str(time)):
            _jump(tab, _step_at_time(tab, time))

        # Changing the world
        case Plain(type="undo"):
            tab.undo()
        case Plain(type="redo"):
            tab.redo()
        case Plain(type="drop_later_edits"):
            tab.drop_later_edits()
        case Plain(type="restart"):
            restarting.restart(tab)
        case Plain(type="randomize"):
            restarting.randomize(tab)
        case Named(type="preset"):
            _load_preset(tab, command.name, allowance)
        case protocol.Change():
            _change_setting(tab, command.name, command.value)
        case protocol.Paint():
            _paint(tab, command)
        case protocol.Open(redraws=True):
            _redraw(tab, read_upload(command.name, command.content, allowance))
        case protocol.Select():
            tab.run.selection = Bounds(*command.box) if command.box else None

        # Asking for something
        case protocol.Act():
            return {"type": "answer", "ticket": command.ticket, "value": _act(tab, command)}
        case Named(type="recipe"):
            text, note = recipe(tab, command.name)
            return {"type": "recipe", "text": text, "note": note}
        case Named(type="download"):
            name, content = download(tab, command.name, viewport)
            return parcel({"type": "file", "name": name}, content)
    return None


def _jump(tab: Tab, step: int) -> None:
    if tab.record.journal.count_up_to(step) != tab.player.replay.edits_done:
        tab.run.selection = None  # One of the edits that it passes may have turned the box.
    tab.player.stop()
    tab.player.go_to(step)


def _step_at_share(tab: Tab, share: float) -> int:
    """The step that lies a share of the way along the timeline, from 0 to 1."""
    length = tab.run.last - tab.run.first
    # A timeline can be longer than any float, so the step is rounded in exact fractions.
    return tab.run.first + math.floor((Fraction(share) * length) + Fraction(1, 2))


def _step_at_time(tab: Tab, text: str) -> int:
    """The step at a time that the user has typed. The world's clock need not start at 0."""
    clock = tab.world.display.clock
    time_at_step_0: int = tab.world.summary()[clock] - tab.world.steps
    step = parse_count(clock, text) - time_at_step_0
    if step < tab.run.first:
        earliest = time_at_step_0 + tab.run.first
        raise SettingError(f"the timeline goes back only to {clock} {earliest:,}")
    return step


def _load_preset(tab: Tab, name: str, allowance: Allowance) -> None:
    source = preset_source(type(tab.world), name)
    world = start_successor(tab.world, source, {}, allowance)
    tab.begin(f"loading {name}", Record(Start(world)))
    tab.take_the_worlds_pace()


def _change_setting(tab: Tab, name: str, value: protocol.Value) -> None:
    """Change a setting: a live one at once, and any other by starting the run again.

    Until anything has happened, a live one is also a part of the set-up. A cosmetic one always is.
    """
    label = f"change of {name.replace('_', ' ')}"
    has_begun = tab.run.last > 0 or bool(tab.record.journal) or not tab.record.start.is_plain
    control = control_named(type(tab.world.settings), name, value)
    if control.cosmetic:
        tab.restyle(label, name, value)
    elif control.live and (has_begun or tab.player.is_jumping):
        tab.edit(label, Tuning(tab.world.steps, name, value))
        action = tab.world._actions_on_switching_off.get(name)
        if action and not getattr(tab.world.settings, name):
            tab.edit(action.replace("_", " "), Deed(tab.world.steps, action, {}))
    else:
        restarting.restart_with(tab, label, {name: value})


def _paint(tab: Tab, command: protocol.Paint) -> None:
    if command.begins:
        tab.begin_stroke()
    piece = Stroke(tab.world.steps, command.tool, command.start, command.end, command.radius)
    is_in_the_margin = tab.world.bounded and not piece.reaches(tab.world.bounds)
    if is_in_the_margin:
        piece.apply(tab.world)  # It changes nothing, but a bad tool or radius is still refused.
    else:
        tab.add_to_stroke(piece)


def _redraw(tab: Tab, drawing: Source) -> None:
    argument = tab.world.settings.argument
    if argument is None:
        raise SettingError("this world does not start from a file")
    restarting.restart_with(tab, "stroke", {argument: drawing})


def _act(tab: Tab, command: protocol.Act) -> object:
    """Do one of the world's actions, so that it can be undone if it edits, and give its answer."""
    arguments = command.arguments
    if command.on_selection:
        if tab.run.selection is None:
            raise SettingError("no cells are selected")
        arguments = arguments | {"box": list(tab.run.selection)}

    action = tab.world.actions.get(command.name)
    if action is None or not action.edits:
        return tab.world.act(command.name, **arguments)

    label = action.label.lower() or command.name
    answer = tab.edit(label, Deed(tab.world.steps, command.name, arguments))
    if command.on_selection and isinstance(answer, tuple):
        tab.run.selection = Bounds(*answer)
    return answer
