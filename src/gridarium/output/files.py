"""All the files that one run is asked for, checked together before it starts."""

import csv
import inspect
import io
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from gridarium.core.errors import FileError, SettingError, quote, warn
from gridarium.core.files.names import extension_of, kind_of
from gridarium.core.files.writing import check_writable
from gridarium.core.pictures.shots import Shot
from gridarium.core.pictures.stills import view_of_still
from gridarium.core.world import World
from gridarium.output import encoders
from gridarium.output.animation import AnimationFile, LoopFile
from gridarium.output.chart import ChartChoice, ChartFile
from gridarium.output.failures import do_each
from gridarium.output.plan import Plan
from gridarium.output.recorder import Recorder
from gridarium.output.table import CsvFile, row_of


class Outputs:
    """The files of a run: `recorders` write as it goes, and *stills* show only how it ended."""

    def __init__(
        self,
        world: World,
        plan: Plan,
        paths: Sequence[Path],
        plot: Path | None,
        shot: Shot,
        fps: int | None,
        chart: ChartChoice | None = None,
    ) -> None:
        self._world = world
        self._stills: list[Callable[[], None]] = []
        self.recorders: list[Recorder] = [ChartFile(plot, world, plan, chart)] if plot else []
        for path in dict.fromkeys(paths):
            kind = kind_of(path, [*world.formats, *encoders.KINDS, ".csv"])
            if kind == ".csv":
                self.recorders.append(CsvFile(path, plan))
            elif kind in encoders.KINDS and shot.loop:
                self._stills.append(LoopFile(path, world, plan, shot, fps).save)
            elif kind in encoders.KINDS:
                self.recorders.append(AnimationFile(path, world, plan, shot, fps))
            elif kind == ".png":
                view_of_still(world, shot)  # This refuses too large a scale.
                self._stills.append(partial(world.save, path, **_picture_options(world, shot)))
            else:
                self._stills.append(partial(world.save, path))
            check_writable(path)
        _refuse_idle_flags(shot, [extension_of(path.name) for path in paths])
        if plot:
            check_writable(plot)
            if plot.resolve() in map(Path.resolve, paths):
                raise FileError(f"{quote(str(plot))} is named as both a picture and a chart")

    def carry_on_from(self, table: str | None) -> None:
        """Keep the stats for a checkpoint. `table` has those from before a run was cut off."""
        step = self._world.steps
        if table and next(csv.reader(io.StringIO(table))) != list(row_of(self._world)):
            table = ""  # The world has been given other stats since.
        if table == "" and self._tables:
            warn(
                f"the checkpoint has no earlier stats, so tables and charts begin at step {step:,}"
            )
        if table is not None and len(self._tables) < len(self.recorders):
            warn(f"a checkpoint holds no frames, so the animation begins at step {step:,}")
        for recorder in self._tables:
            recorder.carry_on_from(table or "")

    def table_so_far(self) -> str:
        """The stats as CSV. A table's are preferred to a chart's, which may have been thinned."""
        return self._tables[-1].table_so_far() if self._tables else ""

    @property
    def _tables(self) -> list[ChartFile | CsvFile]:
        return [each for each in self.recorders if isinstance(each, ChartFile | CsvFile)]

    def save_stills(self) -> None:
        """Write the files that show the end of the run. One that fails does not cost the rest."""
        do_each(self._stills)


def _picture_options(world: World, shot: Shot) -> dict[str, Any]:
    """The arguments for `world.save`. A user's own `save` may take no more than `scale`."""
    options = {"scale": shot.scale, "view": shot.view, "grid": shot.grid}
    options["caption"] = shot.caption or None
    given = {name: value for name, value in options.items() if value is not None}
    for name in given:
        try:
            inspect.signature(world.save).bind_partial(**{name: None})
        except TypeError:
            raise SettingError(
                f"{type(world).__name__}.save takes no {name}, so --{name} cannot be used; "
                "give it **options, and pass them on to super().save"
            ) from None
    return given


def _refuse_idle_flags(shot: Shot, kinds: list[str]) -> None:
    """Refuse a flag that none of the files would heed."""
    if any(kind in encoders.KINDS for kind in kinds):
        return
    for name in ("follow", "loop"):
        if getattr(shot, name):
            raise SettingError(f"--{name} is for a recording; add one, as with -o NAME.gif")
    for name in ("view", "grid", "caption"):
        if getattr(shot, name) and ".png" not in kinds:
            raise SettingError(f"--{name} is for a picture; add one, as with -o NAME.png")
