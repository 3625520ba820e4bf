"""Following the own world while its code is being edited."""

from gridarium.core.errors import GridariumError, warn
from gridarium.core.limits import Allowance
from gridarium.core.settings.specs import specs
from gridarium.core.world import World, copy_within
from gridarium.playground.runs.record import Record, Start
from gridarium.playground.runs.tab import Tab


def start_anew(tab: Tab, old: World, new: World, allowance: Allowance) -> None:
    """Put the new code's world in a tab. Undo goes back to the run of the old code.

    What was set on the page stays. Any other setting follows the file, so a new default counts.
    """
    known = specs(type(new.settings))
    chosen = {
        name: value
        for name, value in tab.world.settings
        if name in known and value != getattr(old.settings, name, None)
    }
    world = copy_within(allowance, new)
    try:
        world = world.restarted(**chosen) if chosen else world
    except GridariumError as error:
        warn(f"the settings are back at the file's own, since {error}")
    rate = tab.player.pace.rate
    tab.begin("reload", Record(Start.of_any(world)))
    tab.take_the_worlds_pace()  # The old code may have stopped with an error.
    if new.rate == old.rate:
        tab.player.set_rate(rate)
