"""Checking a saved row by doing its run again, where its stamp cannot vouch for it.

That is so for two kinds of row: one of a user's world that the first release wrote, and one at the
end of a file that may or may not have been cut short.
"""

from collections.abc import Callable
from decimal import Decimal

from gridarium.core.errors import quote
from gridarium.experiments.entries import ERROR, STEP, SWEEP, Row
from gridarium.experiments.provenance.stamp import FIRST_RELEASE
from gridarium.experiments.provenance.vetting import Vetting
from gridarium.experiments.table.columns import Columns
from gridarium.experiments.table.comparing import first_difference
from gridarium.experiments.table.reading.records import SavedFile
from gridarium.experiments.table.reading.rows import SavedRow
from gridarium.experiments.table.sorting import SortedRows


class Repeater:
    """The checks of one sweep's table that take a run each."""

    def __init__(self, columns: Columns, vetting: Vetting, do_run: Callable[[int], list[Row]]):
        self._columns = columns
        self._vetting = vetting
        self._do_run = do_run
        self._chosen: dict[str, SavedRow] = {}  # For each stamp in doubt, the row to check it by.
        self._proven_stamps: set[str] = set()

    def confirms(self, row: SavedRow) -> bool:
        """Whether a row's run gives that very row again, to the last digit."""
        assert row.run is not None
        names = [name for name in row.own if name != SWEEP]
        return any(
            all(row.own[name] == fresh.get(name, "") for name in names)
            for fresh in self._do_run(row.run)
        )

    def consider(self, row: SavedRow) -> None:
        """Choose a row to check its stamp by, if that needs checking and this is the best yet."""
        if row.run is None or not self._columns.is_final(row.own):
            return
        stamp = row.own[SWEEP]
        if stamp in self._vetting.stamps_in_doubt and stamp not in self._proven_stamps:
            self._chosen[stamp] = max(row, self._chosen.get(stamp, row), key=_how_telling)

    def check_chosen_runs(self, file: SavedFile, rows: SortedRows) -> None:
        """Refuse the table unless each chosen run gives the rows that it has there."""
        for stamp, final in self._chosen.items():
            assert final.run is not None
            fresh_rows = self._do_run(final.run)
            self._check_same(file, final, fresh_rows[-1])
            fresh_at_step = {fresh.get(STEP): fresh for fresh in fresh_rows}
            for saved in rows.of_run(final.run):
                if not self._columns.is_final(saved.own):
                    self._check_same(file, saved, fresh_at_step.get(saved.own[STEP], {STEP: ""}))
            self._proven_stamps.add(stamp)
        self._chosen.clear()

    def _check_same(self, file: SavedFile, saved: SavedRow, fresh: Row) -> None:
        name = first_difference(self._columns.without_gaps(saved.own), {ERROR: ""} | fresh)
        if name is not None:
            raise file.refusal(
                saved.line,
                f"is from Gridarium {FIRST_RELEASE} and another set-up: its {name} is "
                f"{quote(saved.own[name])}, but the same run now gives "
                f"{quote(fresh.get(name, ''))}; use the same code, settings and steps, or choose "
                "another name for this sweep's table",
            )


def _how_telling(row: SavedRow) -> tuple[bool, Decimal]:
    """A run that did not fail shows most, and the longest shows whether the steps have changed."""
    return not row.own[ERROR], Decimal(row.own[STEP] or 0)
