"""On Windows, a table that Excel has open can be read, but not added to or replaced."""

from pathlib import Path

import pytest

import gridarium as ga
from tests.experiments import stored
from tests.experiments.carrying_on import TABLE, assert_same_arrays, refusal
from tests.experiments.worlds import Moody
from tests.helpers import files_here

WARNING = "such as Excel, has it open; the sweep goes on in 'runs-2.csv'"


class Excel:
    """A stand-in for Windows' refusals, which last while `has_it_open`."""

    def __init__(self, monkeypatch):
        self.has_it_open = False
        self.allows_adding = False
        real_open = Path.open
        real_replace = Path.replace

        def guarded_open(path, mode="r", *arguments, **options):
            if mode not in ("r", "rb") and not self.allows_adding:
                self._check(path)
            return real_open(path, mode, *arguments, **options)

        def guarded_replace(path, target):
            self._check(Path(target))
            return real_replace(path, target)

        monkeypatch.setattr(Path, "open", guarded_open)
        monkeypatch.setattr(Path, "replace", guarded_replace)

    def opens_it_during(self, runs, pool):
        def follow(batch):
            self.has_it_open = batch[0] in runs

        pool.before_each_batch = follow

    def _check(self, path):
        if self.has_it_open and path.name == TABLE.name:
            raise PermissionError(13, "Permission denied")


@pytest.fixture
def excel(monkeypatch):
    return Excel(monkeypatch)


def test_a_sweep_does_not_start_on_a_table_that_is_open(excel, pool):
    stored.sweep("life")
    excel.has_it_open = True
    assert "such as Excel, has it open" in refusal(lambda: stored.sweep("life", seeds=3))
    assert pool.runs == []
    assert files_here() == ["runs.csv"]


def test_a_table_that_is_open_for_a_while_gets_every_row(excel, pool):
    expected = stored.sweep("life", output="other.csv")
    excel.opens_it_during(range(2, 6), pool)
    with pytest.warns(ga.GridariumWarning, match=WARNING):
        assert_same_arrays(stored.sweep("life"), expected)
    assert sorted(pool.runs) == list(range(8))
    assert TABLE.read_bytes() == Path("other.csv").read_bytes()
    assert files_here() == ["other.csv", "runs.csv"]


def test_if_it_is_still_open_at_the_end_the_runs_are_kept_under_another_name(excel, pool):
    stored.sweep("life", output="other.csv")
    excel.opens_it_during(range(2, 8), pool)
    with (
        pytest.warns(ga.GridariumWarning, match=WARNING),
        pytest.raises(ga.FileError, match=r"Excel.* finished runs are in 'runs-2.csv'"),
    ):
        stored.sweep("life")
    assert Path("runs-2.csv").read_bytes() == Path("other.csv").read_bytes()


def test_what_the_user_saves_meanwhile_is_not_written_over(excel, pool):
    def open_then_save_and_close(runs):
        excel.has_it_open = runs[0] < 6
        if runs[0] == 6:
            TABLE.write_text("my own work")

    pool.before_each_batch = open_then_save_and_close
    with (
        pytest.warns(ga.GridariumWarning, match=WARNING),
        pytest.raises(ga.FileError, match=r"saved by another program.* are in 'runs-2.csv'"),
    ):
        stored.sweep("life")
    assert TABLE.read_text() == "my own work"
    assert len(Path("runs-2.csv").read_text().splitlines()) == 9


def test_a_run_that_needs_a_new_column_is_kept_though_the_table_cannot_be_replaced(excel, pool):
    excel.allows_adding = True
    excel.opens_it_during(range(2), pool)
    with (
        pytest.warns(ga.GridariumWarning, match=WARNING),
        pytest.raises(ga.FileError, match=r"finished runs are in 'runs-2.csv'"),
    ):
        ga.sweep(Moody, vary={"mood": "calm,talkative"}, steps=1, output=TABLE)
    assert "twice" in Path("runs-2.csv").read_text()
