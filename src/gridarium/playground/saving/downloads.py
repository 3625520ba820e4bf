"""The files that the page can ask for."""

import io
import tempfile
import zipfile
from importlib.util import find_spec
from pathlib import Path, PurePath

from gridarium.core.errors import SettingError, quote, suggest
from gridarium.core.files.source import Source
from gridarium.core.files.writing import csv_writer
from gridarium.core.world import World, has_an_end
from gridarium.output.animation import animate
from gridarium.playground.runs.tab import Tab

_START = "start"
_RECORDED_FRAMES = 150
_RECORDED_FPS = 25


def kinds_for(world: World) -> dict[str, str]:
    """A description for each extension."""
    recording = "the whole run" if has_an_end(world) else "the next few seconds"
    own = {kind: one.description for kind, one in world.formats.items() if ".gz" not in kind}
    videos = {".mp4": f"a video of {recording}"} if find_spec("av") else {}
    first = {".png": own.pop(".png", "a picture"), ".gif": f"a recording of {recording}", **videos}
    start = {_START: "the file that it started from"} if _start_of(world) else {}
    return first | {".csv": "the stats so far"} | own | start


def _start_of(world: World) -> tuple[str, bytes] | None:
    source = getattr(world.settings, world.settings.argument or "", None)
    content = source.content if isinstance(source, Source) else None
    return (PurePath(str(source)).name, content) if isinstance(content, bytes) else None


def download(tab: Tab, kind: str) -> tuple[str, bytes]:
    """A name and the content. A file that comes with others is zipped with them."""
    world = tab.world
    if kind not in (kinds := kinds_for(world)):
        raise SettingError(f"there is no kind of file {quote(kind)}; {suggest(kind, kinds)}")
    if kind == _START and (start := _start_of(world)):
        return start
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"{world.name}{kind}")
        if kind == ".csv":
            with csv_writer(path) as writer:
                writer.writerows([tab.stats.names, *tab.stats.rows])
        elif kind in world.formats:
            world.save(path)
        else:
            _record(tab, path)
        files = sorted(Path(folder).iterdir())
        if files == [path]:
            return path.name, path.read_bytes()
        bundle = io.BytesIO()
        with zipfile.ZipFile(bundle, "w", zipfile.ZIP_DEFLATED) as archive:
            for each in files:
                archive.write(each, each.name)
        return f"{path.name}.zip", bundle.getvalue()


def _record(tab: Tab, path: Path) -> None:
    """At the speed that it is being watched at, on a copy."""
    if has_an_end(tab.world):
        animate(tab.world.restarted(), path)
        return
    every = max(1, round(tab.pace.rate / _RECORDED_FPS))
    fps = max(1, min(round(tab.pace.rate), _RECORDED_FPS))
    frames = _RECORDED_FRAMES * fps // _RECORDED_FPS
    animate(tab.world.copy(), path, frames * every, every=every, fps=fps)
