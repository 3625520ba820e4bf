"""What each command does to the tab on show. Those that choose another tab are in `visit.py`."""

from gridarium.core.limits import Allowance
from gridarium.core.world import World
from gridarium.playground import protocol
from gridarium.playground.protocol import Command, Named, Plain, Reply, parcel
from gridarium.playground.runs.tab import Tab
from gridarium.playground.saving.downloads import download
from gridarium.playground.saving.recipe import recipe
from gridarium.playground.setups.controls import control_named
from gridarium.playground.setups.starting import preset_source, start_successor


def apply(command: Command, tab: Tab, allowance: Allowance) -> Reply | None:
    """Carry out a command on a tab, and return its reply if it has one."""
    match command:
        # Moving through time
        case Plain(type="pause"):
            tab.set_pace(running=False, rate=tab.pace.rate)
        case Plain(type="resume"):
            tab.set_pace(running=True, rate=tab.pace.rate)
        case protocol.Rate():
            tab.set_pace(tab.running, command.steps_per_second)
        case Plain(type="step"):
            tab.step()
        case Plain(type="back"):
            _step_back(tab)
        case Plain(type="finish"):
            tab.go_to_step(tab.world.steps + tab.world.default_steps)
        case protocol.Go(to=float(share)):
            tab.go_to_share(share)
        case protocol.Go(to=str(time)):
            tab.go_to_time(time)

        # Changing the world
        case Plain(type="undo"):
            tab.undo()
        case Plain(type="redo"):
            tab.redo()
        case Plain(type="restart"):
            tab.restart("restart", tab.world.restarted())
        case Plain(type="randomize"):
            _randomize(tab)
        case Named(type="preset"):
            _load_preset(tab, command.name, allowance)
        case protocol.Change():
            _change_setting(tab, command.name, command.value)
        case protocol.Paint():
            _paint(tab, command)

        # Asking for something
        case protocol.Act():
            return {"type": "answer", "ticket": command.ticket, "value": _act(tab, command)}
        case Named(type="recipe"):
            text, note = recipe(tab, command.name)
            return {"type": "recipe", "text": text, "note": note}
        case Named(type="download"):
            name, content = download(tab, command.name)
            return parcel({"type": "file", "name": name}, content)
    return None


def _step_back(tab: Tab) -> None:
    """Go back one step. Presses add up, even if the last one's step has not been reached yet."""
    step = tab.world.steps if tab.destination is None else tab.destination
    tab.go_to_step(step - 1)


def _randomize(tab: Tab) -> None:
    earlier = tab.world
    fresh = earlier.randomized()
    tab.restart("random start", fresh)
    if fresh.preset is not earlier.preset:  # The earlier preset's speed may not suit it.
        tab.set_pace(tab.running, fresh.rate)


def _load_preset(tab: Tab, name: str, allowance: Allowance) -> None:
    source = preset_source(type(tab.world), name)
    tab.load(f"loading {name}", start_successor(tab.world, source, {}, allowance))


def _change_setting(tab: Tab, name: str, value: object) -> None:
    """Change a setting: a live one at once, and any other by starting the run again."""
    label = f"change of {name.replace('_', ' ')}"
    control = control_named(type(tab.world.settings), name)
    if not control.live:
        tab.restart(label, tab.world.restarted(**{name: value}))
        return
    was_edited = tab.is_edited
    tab.edit(label, lambda world: world.configure(**{name: value}))
    if tab.world.steps == 0:  # The run is still a plain one, of the new settings.
        tab.is_edited = was_edited


def _paint(tab: Tab, command: protocol.Paint) -> None:
    def paint(world: World) -> None:
        x, y = command.start
        world.paint(command.tool, x, y, to=command.end, radius=command.radius)

    tab.edit("stroke" if command.begins else None, paint)


def _act(tab: Tab, command: protocol.Act) -> object:
    """Do one of the world's actions, so that it can be undone if it edits, and give its answer."""

    def act(world: World) -> object:
        return world.act(command.name, **command.arguments)

    action = tab.world.actions.get(command.name)
    if action and action.edits:
        label = action.label.lower() or command.name
        return tab.edit(label, act)
    return act(tab.world)
