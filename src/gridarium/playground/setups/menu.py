"""Which worlds a playground offers, one for each of the page's tabs."""

from gridarium import catalog
from gridarium.core.errors import SettingError, quote, suggest
from gridarium.core.limits import Allowance
from gridarium.core.settings.model import Settings
from gridarium.core.world import World, copy_within
from gridarium.playground.setups.starting import copy_for_the_playground, start_world


class WorldMenu:
    """The built-in worlds, and perhaps the caller's *own*, the one that was passed to `play`.

    The own world is shown first. If it has the name of a built-in one, it takes that one's place.
    """

    def __init__(self, own: World | None, is_edited: bool = False) -> None:
        self.is_edited = is_edited
        """Whether the own world may be replaced, as its code is edited."""
        self.fault: str | None = None
        """Why the latest edit could not be loaded, if it could not."""
        self._own = {own.name: copy_for_the_playground(own)} if own else {}
        self.names = list(catalog.WORLDS)
        if own and own.name not in self.names:
            self.names.append(own.name)
        self.first = own.name if own else self.names[0]

    def replace_own(self, own: World) -> None:
        """Offer another world of the same name. Any thread may call this."""
        self._own = {own.name: copy_for_the_playground(own)}
        self.fault = None

    def check_has(self, name: str) -> None:
        if name not in self.names:
            raise SettingError(f"there is no world {quote(name)}; {suggest(name, self.names)}")

    def kind(self, name: str) -> type[World]:
        """The class of the world with this name."""
        self.check_has(name)
        if name in self._own:
            return type(self._own[name])
        return catalog.world_class(name)

    def settings_model(self, name: str) -> type[Settings]:
        """The class of a world's settings. Unlike `kind`, this does not import its engines."""
        if name in self._own:
            return self._own[name].settings_model
        return catalog.settings_class(name)

    def own(self, name: str) -> World | None:
        """The own world, if it has this name. It must not be changed."""
        return self._own.get(name)

    def opening_world(self, name: str, allowance: Allowance) -> World:
        """A new world as its tab first shows it: a copy of the own world, or else the default."""
        if name in self._own:
            return copy_within(allowance, self._own[name])
        return start_world(self.kind(name), None, {}, allowance)
