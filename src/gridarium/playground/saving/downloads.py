"""The files that the page's Save button offers, and the making of each."""

import io
import tempfile
import zipfile
from importlib.util import find_spec
from pathlib import Path, PurePath
from typing import NamedTuple

from gridarium.core.errors import SettingError, quote, suggest
from gridarium.core.files.source import Source
from gridarium.core.files.writing import csv_writer
from gridarium.core.world import World, has_an_end
from gridarium.output.animation import animate
from gridarium.playground.runs.tab import Tab

_STARTING_FILE = "start"
"""The one kind of download that is not named by an extension."""
_RECORDED_SECONDS = 6
_MOST_RECORDED_FPS = 25


class Download(NamedTuple):
    name: str
    content: bytes


def download_kinds(world: World) -> dict[str, str]:
    """The kinds of file on offer for a world, in the order shown, each with its description."""
    recorded = "the whole run" if has_an_end(world) else "the next few seconds"
    kinds = {".png": "a picture", ".gif": f"a recording of {recorded}"}
    if find_spec("av"):
        kinds[".mp4"] = f"a video of {recorded}"
    kinds[".csv"] = "the stats so far"
    for extension, own_format in world.formats.items():
        if ".gz" not in extension:
            kinds[extension] = own_format.description
    if _starting_file(world):
        kinds[_STARTING_FILE] = "the file that it started from"
    return kinds


def download(tab: Tab, kind: str) -> Download:
    """Make one of the `download_kinds`. A file that comes with others is zipped with them."""
    kinds = download_kinds(tab.world)
    if kind not in kinds:
        raise SettingError(f"there is no kind of file {quote(kind)}; {suggest(kind, kinds)}")
    starting_file = _starting_file(tab.world)
    if kind == _STARTING_FILE and starting_file:
        return starting_file

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"{tab.world.name}{kind}")
        _write(tab, kind, path)
        written = sorted(Path(folder).iterdir())
        if written == [path]:
            return Download(path.name, path.read_bytes())
        return Download(f"{path.name}.zip", _zipped(written))


def _starting_file(world: World) -> Download | None:
    """The file that a world started from, or None if that was a preset or an array."""
    argument = world.settings.argument
    source = getattr(world.settings, argument) if argument else None
    if isinstance(source, Source) and isinstance(source.content, bytes):
        return Download(PurePath(str(source)).name, source.content)
    return None


def _write(tab: Tab, kind: str, path: Path) -> None:
    if kind == ".csv":
        with csv_writer(path) as writer:
            writer.writerow(tab.stats.names)
            writer.writerows(tab.stats.rows)
    elif kind in tab.world.formats:
        tab.world.save(path)
    elif has_an_end(tab.world):
        animate(tab.world.restarted(), path)
    else:
        _record_the_next_seconds(tab.world.copy(), tab.pace.rate, path)


def _record_the_next_seconds(world: World, steps_per_second: float, path: Path) -> None:
    """Record a world at the speed at which the user is watching it."""
    steps_per_frame = max(1, round(steps_per_second / _MOST_RECORDED_FPS))
    fps = max(1, min(round(steps_per_second), _MOST_RECORDED_FPS))
    frames = _RECORDED_SECONDS * fps
    animate(world, path, frames * steps_per_frame, every=steps_per_frame, fps=fps)


def _zipped(files: list[Path]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in files:
            archive.write(file, file.name)
    return content.getvalue()
