"""The playground on a user's file, which is run again whenever it is saved."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from gridarium.cli import console, faults
from gridarium.cli.world_files import WorldFile
from gridarium.core.errors import SettingError, quote
from gridarium.core.settings.specs import specs
from gridarium.core.world import World
from gridarium.playground.launch import Playground


def play_file(file: WorldFile, world: World, given: dict[str, Any], **where: Any) -> None:
    """Serve `world`, which `file` made from the settings that were `given`, until Ctrl-C."""
    playground = Playground(world, **where, is_edited=True)
    reloader = Reloader(file, world, given, playground.replace_own, playground.report_fault)
    playground.wait(between_looks=reloader.look)


class Reloader:
    """It makes the world afresh when its code changes. After a mistake, the old one plays on."""

    def __init__(
        self,
        file: WorldFile,
        world: World,
        given: dict[str, Any],
        on_world: Callable[[World], None],
        on_fault: Callable[[str], None],
    ) -> None:
        self._file = file
        self._first = world
        # With the same seed, whatever differs is the edit's doing.
        self._given = given | {"seed": world.settings.seed}
        self._on_world = on_world
        self._on_fault = on_fault
        self._loaded = self._seen = self._contents()

    def look(self) -> None:
        """Reload if the files have changed, and have stayed the same since the last look."""
        contents = self._contents()
        is_still_being_written = contents != self._seen
        self._seen = contents
        if is_still_being_written or contents == self._loaded:
            return
        name = self._file.path.name
        try:
            self._on_world(self._new_world())
        except Exception as error:
            self._on_fault(f"{name} was not reloaded: {faults.report(error)}")
        else:
            console.say(f"reloaded {name}")
        # It may import other files now. But an edit that was saved meanwhile is still to be seen.
        self._loaded = self._seen = self._contents() | contents

    def _new_world(self) -> World:
        kind = self._file.load(self._first.name)
        if kind.name != self._first.name:
            raise SettingError(
                f"its world is now called {quote(kind.name)}, and not {quote(self._first.name)}; "
                "stop the playground and start it again"
            )
        dropped = specs(self._first.settings_model).keys() - specs(kind.settings_model).keys()
        given = {name: value for name, value in self._given.items() if name not in dropped}
        return kind(threads=self._first.threads, **given)

    def _contents(self) -> dict[Path, bytes | None]:
        contents: dict[Path, bytes | None] = dict.fromkeys(self._file.files)
        for path in contents:
            with suppress(OSError):  # Some editors take a file away for a moment as they save it.
                contents[path] = path.read_bytes()
        return contents
