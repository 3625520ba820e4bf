"""All the files that one run is asked for, checked together before it starts."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from gridarium.core.errors import FileError, quote
from gridarium.core.files.names import kind_of
from gridarium.core.files.writing import check_writable
from gridarium.core.pictures.framing import still_view
from gridarium.core.world import World
from gridarium.output import encoders
from gridarium.output.animation import AnimationFile
from gridarium.output.chart import ChartFile
from gridarium.output.failures import do_each
from gridarium.output.plan import Plan
from gridarium.output.recorder import Recorder
from gridarium.output.table import CsvFile


class Outputs:
    """The files of a run: `recorders` write as it goes, and *stills* show only how it ended."""

    def __init__(
        self,
        world: World,
        plan: Plan,
        paths: Sequence[Path],
        plot: Path | None,
        scale: int | None,
        fps: int | None,
    ) -> None:
        self._world = world
        self._scale = scale
        self._stills: list[Path] = []
        self.recorders: list[Recorder] = [ChartFile(plot, world, plan)] if plot else []
        for path in dict.fromkeys(paths):
            kind = kind_of(path, [*world.formats, *encoders.KINDS, ".csv"])
            if kind == ".csv":
                self.recorders.append(CsvFile(path, plan))
            elif kind in encoders.KINDS:
                self.recorders.append(AnimationFile(path, world, plan, scale, fps))
            else:
                self._stills.append(path)
            if kind == ".png":
                still_view(world.bounds, scale, world.display)  # This refuses too large a scale.
            check_writable(path)
        if plot:
            check_writable(plot)
            if plot.resolve() in map(Path.resolve, paths):
                raise FileError(f"{quote(str(plot))} is named as both a picture and a chart")

    def save_stills(self) -> None:
        """Write the files that show the end of the run. One that fails does not cost the rest."""
        do_each(partial(self._world.save, path, scale=self._scale) for path in self._stills)
