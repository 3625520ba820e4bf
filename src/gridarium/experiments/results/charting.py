"""Which chart a sweep draws: its runs' ends against the settings, or their courses."""

from pathlib import Path

from gridarium.core.errors import SettingError, quote, warn
from gridarium.core.files.names import kind_of
from gridarium.core.files.writing import check_writable
from gridarium.experiments.design.design import Design
from gridarium.experiments.design.rehearsal import Rehearsal
from gridarium.experiments.entries import STEP
from gridarium.experiments.results.chart import charted_axes, write_chart
from gridarium.experiments.results.course_chart import MOST_PANELS, panel_count, write_course_chart
from gridarium.experiments.results.courses import courses_of
from gridarium.experiments.results.tally import Tally
from gridarium.experiments.table.table import Table
from gridarium.output.figures import CHART_KINDS, stat_named, stats_named


def check_chart_file(path: Path) -> None:
    kind_of(path, CHART_KINDS)
    check_writable(path)


class SweepChart:
    """A chart that has been checked now, rather than after the runs."""

    def __init__(
        self, path: Path, design: Design, rehearsal: Rehearsal, x: object, y: object
    ) -> None:
        self._path = path
        self._design = design
        examples = rehearsal.examples
        numbers = [key for key, value in examples.items() if not isinstance(value, str)]
        settings = [axis.name for axis in design.varied]
        chosen = stats_named(y, numbers) if y else []
        self._x = None if x is None else stat_named(x, [*numbers, *settings])

        if self._x is None:
            # An outcome, such as the time taken to settle, has no course.
            has_course = all(name != STEP and examples[name] is not None for name in chosen)
            self._shows_ends = not (design.every and has_course and self._has_room())
        else:
            self._shows_ends = self._x in settings
        self.ys = chosen or [self._usual_y(rehearsal)]
        self._check_can_be_drawn()

    def write(self, table: Table, tally: Tally) -> None:
        """`tally` is that of the first of `ys`."""
        if self._shows_ends:
            write_chart(self._path, self._design, tally, self.ys[0], across=self._x)
            return
        x = self._x or STEP
        courses = courses_of(table, [x, *self.ys])
        write_course_chart(self._path, self._design, tally, courses, x, self.ys)

    def _usual_y(self, rehearsal: Rehearsal) -> str:
        if self._shows_ends:
            return rehearsal.usual_y
        return next((name for name in rehearsal.charted if name != self._x), STEP)

    def _has_room(self) -> bool:
        if panel_count(self._design) <= MOST_PANELS:
            return True
        warn(f"the courses would take over {MOST_PANELS} panels, so the chart shows their ends")
        return False

    def _check_can_be_drawn(self) -> None:
        if self._shows_ends:
            charted_axes(self._design)
            if len(self.ys) > 1:
                raise SettingError(
                    f"a chart of the runs' ends shows one number, so {quote(self.ys[1])} is one "
                    "too many; with --every, a chart of their courses shows several"
                )
        elif panel_count(self._design) > MOST_PANELS:
            raise SettingError(
                f"that chart would have {panel_count(self._design):,} panels, and the most is "
                f"{MOST_PANELS}; vary fewer settings, or leave out --x"
            )
