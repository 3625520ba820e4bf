"""What each of the page's commands does to the tab on show."""

from gridarium.core.world import World
from gridarium.playground import protocol
from gridarium.playground.protocol import Command, Named, Plain, Reply, parcel
from gridarium.playground.runs.tab import Tab
from gridarium.playground.saving.downloads import download
from gridarium.playground.saving.recipe import recipe
from gridarium.playground.setups.menu import control_named, preset_source, started


def apply(command: Command, tab: Tab) -> Reply | None:
    world = tab.world
    match command:
        case Plain(type="pause" | "resume"):
            tab.set_pace(command.type == "resume", tab.pace.rate)
        case protocol.Rate():
            tab.set_pace(tab.running, command.steps_per_second)
        case Plain(type="step"):
            tab.step()
        case Plain(type="back"):
            tab.go_to_step((world.steps if tab.destination is None else tab.destination) - 1)
        case Plain(type="finish"):
            tab.go_to_step(world.steps + world.default_steps)
        case protocol.Go():
            tab.go_to(command.to)
        case Plain(type="undo" | "redo"):
            tab.undo(forwards=command.type == "redo")
        case Plain(type="restart"):
            tab.restart("restart", world.restarted())
        case Plain(type="randomize"):
            fresh = world.randomized()
            tab.restart("random start", fresh)
            if fresh.preset is not world.preset:
                tab.set_pace(tab.running, fresh.rate)
        case Named(type="preset"):
            source = preset_source(type(world), command.name)
            tab.load(f"loading {command.name}", started(type(world), source, world, {}))
        case protocol.Change():
            _change(tab, command.name, command.value)
        case protocol.Paint(tool=tool, start=(x, y), end=end, radius=radius):
            label = "stroke" if command.begins else None
            tab.edit(label, lambda world: world.paint(tool, x, y, to=end, radius=radius))
        case protocol.Act():
            return {"type": "answer", "ticket": command.ticket, "value": _act(tab, command)}
        case Named(type="recipe"):
            return recipe(tab, command.name)
        case Named(type="download"):
            name, content = download(tab, command.name)
            return parcel({"type": "file", "name": name}, content)
    return None


def _change(tab: Tab, name: str, value: object) -> None:
    """A live setting takes effect at once; any other starts the run again."""
    label = f"change of {name.replace('_', ' ')}"
    if not control_named(type(tab.world.settings), name).live:
        tab.restart(label, tab.world.restarted(**{name: value}))
        return
    was_edited = tab.is_edited
    tab.edit(label, lambda world: world.configure(**{name: value}))
    tab.is_edited = was_edited or tab.world.steps > 0


def _act(tab: Tab, command: protocol.Act) -> object:
    def act(world: World) -> object:
        return world.act(command.name, **command.arguments)

    action = tab.world.actions.get(command.name)
    if action and action.edits:
        return tab.edit(action.label.lower() or command.name, act)
    return act(tab.world)
