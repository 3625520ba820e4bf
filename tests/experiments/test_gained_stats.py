"""A table of an earlier release carries on though its world has gained stats since."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import gridarium as ga
from tests.experiments import stored
from tests.experiments.carrying_on import TABLE, read_lines, read_rows, refusal, write_lines

pytestmark = pytest.mark.usefixtures("pool")

GAINED = {"gained_count": 1234, "gained_float": 2875.0, "gained_share": 0.125}


@pytest.fixture(autouse=True)
def old_rows(monkeypatch, _work_in_a_scratch_folder):
    usual = ga.Sand.stats
    monkeypatch.setattr(ga.Sand, "stats", lambda world: usual(world) | GAINED)
    shutil.copyfile(stored.TABLES / "0.1.0" / "sand.csv", TABLE)
    return read_rows()


def carry_on(**changes):
    """Sweep, and give the arrays and the only warning."""
    with pytest.warns(ga.GridariumWarning, match="rows from an earlier release") as caught:
        runs = stored.sweep("sand", **changes)
    (note,) = (one for one in caught if one.category is ga.GridariumWarning)
    return runs, str(note.message)


def assert_is_whole(runs, old_rows):
    kept = [row for row in read_rows() if int(row["seed"]) < 2]
    assert [{name: row[name] for name in old_rows[0]} for row in kept] == old_rows
    for name, value in GAINED.items():
        assert {row[name] for row in kept} == {""}
        np.testing.assert_array_equal(runs[name], np.where(runs["seed"] < 2, np.nan, value))


def test_the_new_columns_are_empty_in_old_rows_and_filled_in_new_ones(old_rows, pool):
    runs, note = carry_on(seeds=3)
    assert "they have no value for " in note
    assert pool.runs == [2, 5]
    assert_is_whole(runs, old_rows)
    assert read_lines()[0][-6:] == [*GAINED, "settled_at", "error", "sweep"]


def cut_short():
    TABLE.write_bytes(TABLE.read_bytes()[:-45])


def through_pandas(**form):
    return lambda: pd.read_csv(TABLE).to_csv(TABLE, **form)


def through_a_spreadsheet():
    header, *rows = read_lines()
    respelled = [
        [entry.removesuffix(".0").replace("0.125", "0,125") for entry in row] for row in rows
    ]
    write_lines([header, *reversed(respelled)], delimiter=";", lineterminator="\r\n")


@pytest.mark.parametrize(
    ("mishap", "runs_lost"),
    [
        (cut_short, [6]),
        (through_pandas(), []),
        (through_pandas(sep=";", decimal=",", na_rep="NA", index=False), []),
        (through_a_spreadsheet, []),
    ],
)
def test_the_mixed_table_carries_on_again(mishap, runs_lost, old_rows, pool):
    carry_on(seeds=3)
    mishap()
    runs, _ = carry_on(seeds=4)
    assert sorted(pool.runs) == sorted([3, 7, *runs_lost])
    assert_is_whole(runs, old_rows)


def test_an_old_table_that_was_cut_short_loses_only_its_last_run(pool):
    cut_short()
    runs, _ = carry_on()
    assert pool.runs == [3]
    assert np.isnan(runs["gained_count"]).tolist() == [True, True, True, False]


@pytest.mark.parametrize("seeds", [2, 3])
def test_a_chart_of_a_new_column_leaves_the_old_rows_out(seeds):
    carry_on(seeds=seeds, plot="chart.svg", y="gained_float")
    assert "The mean leaves out 4." in Path("chart.svg").read_text()


def test_a_column_that_rows_of_this_version_lack_is_told_as_a_loss():
    carry_on(seeds=3)
    pd.read_csv(TABLE).drop(columns="gained_count").to_csv(TABLE, index=False)
    with pytest.warns(ga.GridariumWarning) as caught:
        stored.sweep("sand", seeds=3)
    note, loss = (str(each.message) for each in caught)
    assert note.endswith("tells them apart")
    assert "had no column 'gained_count'" in loss


def as_from_an_earlier_release(table):
    """The table of a sweep of this version, as 0.1.0 would have written it."""
    return table.drop(columns=list(GAINED)).assign(sweep=pd.read_csv(TABLE)["sweep"][0])


@pytest.mark.parametrize("order", [1, -1])
def test_of_a_run_that_two_joined_tables_have_the_fuller_row_is_kept(order):
    stored.sweep("sand", output="new.csv")
    new = pd.read_csv("new.csv")
    old = as_from_an_earlier_release(new)
    pd.concat([old, new][::order]).to_csv(TABLE, index=False)
    carry_on()
    assert TABLE.read_bytes() == Path("new.csv").read_bytes()

    pd.concat([old.assign(moving=999), new][::order]).to_csv(TABLE, index=False)
    assert "but its moving is" in refusal(lambda: stored.sweep("sand"))


class Dune(ga.Sand):
    pass


def test_the_old_table_of_a_subclass_is_checked_by_the_stats_that_it_has():
    def sweep(output):
        return ga.sweep(Dune, "empty", size=8, steps=1, output=output)

    sweep("new.csv")
    as_from_an_earlier_release(pd.read_csv("new.csv")).to_csv(TABLE, index=False)
    for _ in range(2):
        with pytest.warns(ga.GridariumWarning, match="rows from an earlier release"):
            assert np.isnan(sweep(TABLE)["gained_count"]).all()
