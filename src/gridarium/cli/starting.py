"""From a command's values to its world, which then goes to a job or to the playground."""

from pathlib import Path
from typing import Any

from gridarium import catalog
from gridarium.cli.carrying_on import Origin
from gridarium.cli.flags import RunFlags, as_settings
from gridarium.cli.job import count_in, do_job, do_variations
from gridarium.cli.world_files import WorldFile
from gridarium.core import limits
from gridarium.core.errors import FileError, SettingError, quote
from gridarium.core.files.names import reporting
from gridarium.core.files.reading import read_stream
from gridarium.core.files.source import Source
from gridarium.core.settings.model import Settings
from gridarium.core.settings.specs import specs
from gridarium.core.snapshots.reading import open_snapshot
from gridarium.core.world import World

_FLAGS_THAT_GO_WITH_PLAY = ("play", "threads")
_STANDARD_INPUT = "standard input"


def build_world(name: str, values: dict[str, Any]) -> World:
    """A built-in world, from the values of the flags that its settings have."""
    model = catalog.settings_class(name)
    return catalog.world_class(name)(**with_standard_input(model, as_settings(model, values)))


def run_world(
    kind: type[World],
    settings: dict[str, Any],
    flags: RunFlags,
    count: str | None,
    file: WorldFile | None = None,
) -> None:
    """Do what a world's command asks: one run, `count` of them, or the playground."""
    settings = with_standard_input(kind.settings_model, settings)
    world = kind(**settings)
    if count is not None and flags.play:
        raise _clash_with_play("count")
    if count is not None:
        do_variations(world, flags, count)
    elif flags.play:
        _play(world, flags, file, settings)
    else:
        is_seed_given = settings.get("seed") is not None
        do_job(world, flags, Origin(None, is_seed_given, file.text if file else None))


def resume(path: Path, flags: RunFlags, file: WorldFile | None) -> None:
    """Carry on from a snapshot, with the world in `file` if it is the user's own."""
    with open_snapshot(path) as snapshot:
        name = snapshot.world
    if file is None and name not in catalog.WORLDS:
        raise FileError(
            f"{quote(str(path))} holds the world {quote(name)}, which is not built in; "
            "name the file that defines it, with --world FILE.py"
        )
    world = catalog.load(path, world=file.load(name)) if file else catalog.load(path)
    if flags.play:
        _play(world, flags)
    else:
        do_job(world, flags, Origin(path, world_file=file.text if file else None))


def with_standard_input(model: type[Settings], settings: dict[str, Any]) -> dict[str, Any]:
    """The settings, with standard input read in the place of a file that is given as `-`."""
    for spec in specs(model).values():
        if spec.takes_files and spec.name in settings:
            settings = settings | {spec.name: _with_dash_read(settings[spec.name])}
    return settings


def _with_dash_read(file: object) -> object:
    if isinstance(file, list):
        return [_with_dash_read(each) for each in file]
    if file != "-":
        return file
    with reporting("read", _STANDARD_INPUT), open(0, "rb", closefd=False) as stream:
        return Source(_STANDARD_INPUT, read_stream(stream, _STANDARD_INPUT, limits.WHOLE))


def _play(
    world: World,
    flags: RunFlags,
    file: WorldFile | None = None,
    settings: dict[str, Any] | None = None,
) -> None:
    from gridarium.cli.reloading import play_file
    from gridarium.playground.launch import Playground

    world.threads = count_in("threads", flags.threads)
    for name, value in vars(flags).items():
        if value and name not in _FLAGS_THAT_GO_WITH_PLAY:
            raise _clash_with_play(name)
    if file:
        play_file(file, world, settings or {}, browser=True)
    else:
        Playground(world, browser=True).wait()


def _clash_with_play(name: str) -> SettingError:
    flag = f"--{name.replace('_', '-')}"
    return SettingError(f"--play opens the playground instead of a run; leave out {flag}")
