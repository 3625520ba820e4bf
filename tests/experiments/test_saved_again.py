"""A table carries on after pandas, a spreadsheet or a kill has had it, or is refused untouched."""

import json
import re
import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
import pytest

import gridarium as ga
from gridarium.cli.main import exit_code
from gridarium.experiments.entries import as_entry
from tests.experiments import stored
from tests.experiments.carrying_on import (
    TABLE,
    assert_same_arrays,
    column,
    read_lines,
    refusal,
    set_entry,
    write_lines,
)
from tests.experiments.worlds import Drift, Moody

pytestmark = pytest.mark.usefixtures("pool")

NUMBER = re.compile(r"-?[\d.]+(e-\d+)?")


def with_entries(change, **dialect):
    """A way of saving that changes each entry below the header."""

    def save():
        header, *rows = read_lines()
        write_lines([header, *([change(entry) for entry in row] for row in rows)], **dialect)

    return save


def with_numbers(change, **dialect):
    return with_entries(
        lambda entry: change(entry) if NUMBER.fullmatch(entry) else entry, **dialect
    )


def with_truths(true, false):
    return with_entries(lambda entry: {"true": true, "false": false}.get(entry, entry))


def with_lines(change, **dialect):
    return lambda: write_lines(change(read_lines()), **dialect)


def with_bytes(change):
    return lambda: TABLE.write_bytes(change(TABLE.read_bytes()))


def by_pandas(**options):
    return lambda: pd.read_csv(TABLE).to_csv(TABLE, **options)


def with_header(change):
    return with_lines(lambda lines: [[change(name) for name in lines[0]], *lines[1:]])


def with_decimal_comma(number):
    return number.replace(".", ",")


def in_turn(*ways):
    def save():
        for way in ways:
            way()

    return save


REVERSED_COLUMNS = with_lines(lambda lines: [line[::-1] for line in lines])
NO_FINAL_NEWLINE = with_bytes(bytes.rstrip)
SEMICOLONS = with_numbers(with_decimal_comma, delimiter=";", lineterminator="\r\n")
WAYS_OF_SAVING = {
    "pandas": by_pandas(index=False),
    "pandas with nan": by_pandas(index=False, na_rep="nan"),
    "pandas in German": by_pandas(index=False, sep=";", decimal=","),
    "scientific": with_numbers(lambda number: f"{float(number):.4E}"),
    "whole numbers as floats": with_numbers(lambda number: str(float(number))),
    "floats as whole numbers": with_numbers(lambda number: number.removesuffix(".0")),
    "semicolons": SEMICOLONS,
    "quoted decimal commas": with_numbers(with_decimal_comma),
    "tabs": with_lines(list, delimiter="\t"),
    "all quoted": with_lines(list, quoting=1),
    "capital truths": with_truths("TRUE", "FALSE"),
    "German truths": with_truths("WAHR", "FALSCH"),
    "spaces round entries": with_entries(lambda entry: f" {entry} "),
    "header in capitals": with_header(str.upper),
    "header with spaces": with_header(lambda name: f" {name.replace('_', ' ').title()} "),
    "byte order mark": with_bytes(lambda content: b"\xef\xbb\xbf" + content),
    "CRLF": with_lines(list, lineterminator="\r\n"),
    "CR": with_lines(list, lineterminator="\r"),
    "no final newline": NO_FINAL_NEWLINE,
    "blank rows": with_bytes(lambda content: b"\n" + content.replace(b"\n", b"\n,,\n\n")),
    "rows reversed": with_lines(lambda lines: [lines[0], *lines[:0:-1]]),
    "rows by step": lambda: pd.read_csv(TABLE).sort_values("step").to_csv(TABLE, index=False),
    "columns reversed": REVERSED_COLUMNS,
    "joined to itself": with_bytes(lambda content: content * 2),
    "hint for Excel": in_turn(SEMICOLONS, with_bytes(lambda content: b"sep=;\r\n" + content)),
}


@pytest.mark.parametrize("way", WAYS_OF_SAVING)
@pytest.mark.parametrize("name", ["life", "life-every", "rabbits"])
def test_a_table_that_was_saved_again_comes_back_exactly_and_can_be_extended(name, way, pool):
    stored.sweep(name, seeds=3, output="extended.csv")
    arrays = stored.sweep(name)
    run_count = len(pool.runs)
    plain = TABLE.read_bytes()

    WAYS_OF_SAVING[way]()
    assert_same_arrays(stored.sweep(name), arrays)
    assert pool.runs == []
    assert TABLE.read_bytes() == plain

    WAYS_OF_SAVING[way]()
    stored.sweep(name, seeds=3)
    assert len(pool.runs) == run_count // 2
    assert TABLE.read_bytes() == TABLE.with_name("extended.csv").read_bytes()


@pytest.mark.parametrize("way", WAYS_OF_SAVING)
def test_a_users_world_gives_the_same_arrays_too(way, pool):
    arrays = stored.sweep("drift")
    WAYS_OF_SAVING[way]()
    assert_same_arrays(stored.sweep("drift"), arrays)
    assert pool.runs == []


@pytest.mark.filterwarnings("ignore:1 of 3 runs failed")
@pytest.mark.parametrize("way", WAYS_OF_SAVING)
def test_failed_runs_and_late_keys_come_back(way, pool):
    sweep = partial(ga.sweep, Moody, vary={"mood": "calm,raises,talkative"}, steps=2, output=TABLE)
    arrays = sweep()
    assert arrays["remark"].tolist() == ["", "", "=SUM(A1) twice"]
    WAYS_OF_SAVING[way]()
    again = sweep()
    if way.startswith("header"):  # Only the header knows what a late key is called.
        again = {name.lower(): array for name, array in again.items()}
    assert_same_arrays(again, arrays)
    assert pool.runs == []


def test_the_counts_are_the_same_after_pandas(capsys):
    command = (
        "sweep life --vary density=0,0.3 --size 16 --steps 9 --until-settled -o runs.csv --json"
    )
    for already_done in (0, 2):
        assert exit_code(command.split()) == 0
        counts = json.loads(capsys.readouterr().out)
        assert counts == {"runs": 2, "already_done": already_done, "capped": 1, "failed": 0}
        pd.read_csv(TABLE).to_csv(TABLE)


@pytest.mark.parametrize(
    "save",
    [
        by_pandas(index=False),
        with_numbers(lambda number: f"{float(number):.15g}"),
        with_numbers(lambda number: f"{float(number):.9g}"),
    ],
)
def test_values_that_lost_their_last_digits_are_recognised(save, pool):
    pulls = [0.1 + 0.2, 1 / 3, -2 / 7, *np.random.default_rng(1).random(20) / 1000]
    stored.sweep("drift", vary={"pull": pulls})
    save()
    arrays = stored.sweep("drift", vary={"pull": [0.5, *pulls]})
    assert pool.runs == [0, 1]
    assert arrays["pull"][2::2].tolist() == pulls


def test_text_keeps_its_meaning_without_its_apostrophe_or_its_zeros(pool):
    labels = ["-up", "'tis", "=1+1", "007", "None", "a, b", "1,5", "é"]
    arrays = stored.sweep("drift", vary={"label": labels})
    plain = TABLE.read_bytes()
    with_entries(lambda entry: {"007": "7", "None": ""}.get(entry, entry.removeprefix("'")))()
    assert_same_arrays(stored.sweep("drift", vary={"label": labels}), arrays)
    assert TABLE.read_bytes() == plain


@pytest.mark.parametrize(("separator", "grouped"), [(",", "1,234"), (";", "1.234"), (";", "1 234")])
def test_marks_of_thousands_are_understood(separator, grouped):
    stored.sweep("rabbits")
    set_entry(2, "rabbits", "MANY")
    if separator == ";":
        SEMICOLONS()
    TABLE.write_bytes(TABLE.read_bytes().replace(b"MANY", f'"{grouped}"'.encode()))
    assert stored.sweep("rabbits")["rabbits"][0] == 1234


@pytest.mark.parametrize("name", ["life", "drift"])
def test_the_users_columns_stay_with_their_rows(name):
    expected = stored.sweep(name, seeds=3, output="extended.csv")
    stored.sweep(name)
    table = pd.read_csv(TABLE)
    notes = [f'=row {index},\n"so" 1,5' for index in table.index]
    table.insert(2, "My notes", notes)
    table[::-1].to_csv(TABLE)

    assert_same_arrays(stored.sweep(name, seeds=3), expected)
    assert [note for note in column("My notes") if note] == notes
    assert column("")[:4] == ["0", "1", "", "2"]


def test_a_note_of_two_lines_stays_whole_in_a_file_whose_lines_end_in_cr():
    arrays = stored.sweep("life")
    pd.read_csv(TABLE).assign(note="one\rtwo").to_csv(TABLE, index=False, lineterminator="\r")
    for _ in range(2):
        assert_same_arrays(stored.sweep("life"), arrays)
        assert column("note") == ["one\ntwo"] * 8


def test_the_users_rows_are_kept_at_the_end_even_in_another_encoding():
    stored.sweep("life")
    TABLE.write_bytes(b"Caf\xe9 study\n" + TABLE.read_bytes() + b"0.3,B3/S23,,,,,31.5\nseen by Ann")
    for seeds in (2, 3):
        with pytest.warns(ga.GridariumWarning, match=r"rows that are not runs \(3\)"):
            assert len(stored.sweep("life", seeds=seeds)["seed"]) == 4 * seeds
        last_lines = [line.rstrip(b",") for line in TABLE.read_bytes().splitlines()[-3:]]
        assert last_lines == [b"Caf\xe9 study", b"0.3,B3/S23,,,,,31.5", b"seen by Ann"]


@pytest.mark.parametrize("name", ["life", "drift-every"])
def test_a_last_line_that_is_cut_at_any_byte_is_done_again(name, pool):
    stored.sweep(name)
    last_run = pool.runs[-1]
    whole = TABLE.read_bytes()
    for lost in range(2, len(whole.splitlines()[-1]) + 2):
        TABLE.write_bytes(whole[:-lost])
        stored.sweep(name)
        assert pool.runs == [last_run]
        assert TABLE.read_bytes() == whole


@pytest.mark.parametrize("lost", [2, 9, 17, 40, 55])
def test_a_cut_line_is_known_even_after_pandas_has_padded_and_moved_it(lost, pool):
    stored.sweep("life")
    whole = TABLE.read_bytes()
    TABLE.write_bytes(whole[:-lost])
    pd.read_csv(TABLE)[::-1].to_csv(TABLE, index=False)
    stored.sweep("life")
    assert pool.runs == [7]
    assert TABLE.read_bytes() == whole


@pytest.mark.parametrize(("lost", "already_done"), [(1, 1), (2, 0)])
def test_a_cut_is_told_from_a_missing_newline_when_the_stamp_is_not_last(
    lost, already_done, capsys
):
    command = ["sweep", "life", "--size", "40", "--steps", "0", "-o", "runs.csv", "--json"]
    assert exit_code(command) == 0
    whole = TABLE.read_bytes()
    table = pd.read_csv(TABLE)
    table["population"] = table.pop("population")
    TABLE.write_text(table.to_csv(index=False, lineterminator="\n")[:-lost])
    capsys.readouterr()
    assert exit_code(command) == 0
    assert json.loads(capsys.readouterr().out)["already_done"] == already_done
    assert TABLE.read_bytes() == whole


def test_notes_on_a_run_that_lost_its_last_row_survive_its_repeat(pool):
    arrays = stored.sweep("life-every")
    pd.read_csv(TABLE)[:-1].assign(note="seen").to_csv(TABLE, index=False)
    assert_same_arrays(stored.sweep("life-every"), arrays)
    assert pool.runs == [3]
    assert column("note") == ["seen"] * 15 + [""]


@pytest.mark.parametrize(
    ("sweep", "name", "entry", "cause"),
    [
        ("life", "seed", "1.23E+18", "lost its last digits"),
        ("life", "seed", "7", "not one of this sweep's values"),
        ("life", "seed", "", "is empty"),
        ("life", "set_rule", "23-Mar", "a date"),
        ("life", "rule", "2026-03-23", "a date"),
        ("life", "density", "0", "if a spreadsheet rounded 2e-05"),
        ("life", "density", "#VALUE!", "an error"),
        ("life", "settled", "IGAZ", "translated"),
        ("life", "settled", "", "is empty"),
        ("life", "population", "1.23457E+11", "lost its last digits"),
        ("life", "population", "2.5", "not a whole number"),
        ("life", "population", "many", "not a number"),
        ("life", "error", "#NAME?", "an error"),
        ("life", "sweep", "ours", "not a stamp"),
        ("rabbits", "set_foxes", "HAMIS", "translated"),
        ("rabbits", "grass", "01. Mai", "a date"),
        ("rabbits", "grass", "60.123.456", "mark of thousands"),
        ("drift", "position", "01.05.2026", "a date"),
    ],
)
def test_a_damaged_value_is_refused_by_its_line_its_value_and_the_cause(sweep, name, entry, cause):
    stored.sweep(sweep)
    set_entry(3, name, entry)
    message = refusal(lambda: stored.sweep(sweep))
    assert f"line 3 has {name} {entry!r}" in message
    assert cause in message


def test_a_number_that_could_be_either_of_two_is_refused():
    stored.sweep("drift", vary={"pull": [1]}, seeds=1)
    set_entry(2, "position", "1,125")
    with_numbers(lambda number: number.removesuffix(".0"), delimiter=";")()
    message = refusal(lambda: stored.sweep("drift", vary={"pull": [1]}, seeds=1))
    assert "line 2 has position '1,125', which may be 1.125 or 1125" in message


def test_a_decimal_point_that_was_taken_for_a_mark_of_thousands_is_refused():
    stored.sweep("drift-every")
    with_numbers(lambda number: number.replace("2.875", "2875"), delimiter=";")()
    message = refusal(lambda: stored.sweep("drift-every"))
    assert "line 9 has position '2875'" in message
    assert "mark of thousands" in message


def without_column(name):
    return lambda: pd.read_csv(TABLE).drop(columns=name).to_csv(TABLE, index=False)


def test_a_stat_that_was_renamed_is_kept_and_its_loss_is_told():
    stored.sweep("life")
    births = column("births")
    with_header(lambda name: name.replace("births", "newborn"))()
    with pytest.warns(ga.GridariumWarning, match="had no column 'births'"):
        assert np.isnan(stored.sweep("life")["births"]).all()
    assert column("newborn") == births


@pytest.mark.parametrize(
    ("first", "later"),
    [
        ("phase 0", "phase 10"),
        ("#", "####"),
        ("no", "None"),
        ("a", "'quoted'"),
        (None, "1,2"),
        (0, 1.234),
        (0, 1e22),
        (0, -3),
        (0, "none"),
        (0.5, 2),
        (0.5, float("nan")),
        (False, 7),
    ],
)
def test_what_a_users_world_reports_is_not_taken_for_damage(first, later):
    class Changing(Drift):
        def _facts(self):
            return {"fact": later if self.steps else first}

    for seeds in (1, 2):
        ga.sweep(Changing, steps=1, seeds=seeds, output=TABLE)
        assert column("fact") == [as_entry(later)] * seeds


@pytest.mark.parametrize(
    ("save", "cause"),
    [
        (with_bytes(lambda content: content.decode().encode("utf-16")), "line 1 .* UTF-16"),
        (with_bytes(lambda content: content.decode().encode("utf-16-be")), "line 1 .* UTF-16"),
        (without_column("settled"), "line 1 has no column 'settled'"),
        (without_column("sweep"), "line 1 has no column 'sweep'"),
        (with_header(lambda name: name.replace("births", "seed")), "2 columns called 'seed'"),
        (with_bytes(lambda content: content.replace(b"0.3", b"0,3")), "line 6 has 16 values"),
        (with_bytes(lambda content: content.replace(b",life", b"", 1)), "line 2 has 14 values"),
        (with_bytes(lambda content: content.replace(b"life", b'"life', 1)), "line 2 .* not closed"),
        (with_bytes(lambda content: re.sub(rb",v\S+", b",", content)), "line 3 .* no whole stamp"),
        (lambda: set_entry(7, "seed", "0"), "line 7 has the same settings and seed as line 6"),
    ],
)
def test_a_damaged_table_is_refused_with_the_cause(save, cause):
    stored.sweep("life")
    save()
    assert re.search(cause, refusal(lambda: stored.sweep("life")))


def test_a_table_that_is_saved_over_during_the_sweep_loses_no_run(pool):
    expected = stored.sweep("life", output="other.csv")

    def save_an_older_copy(runs):
        if runs[0] == 6 and 6 not in pool.runs:
            pd.read_csv(TABLE)[:2].assign(note="mine").to_csv(TABLE, sep=";", decimal=",")

    pool.before_each_batch = save_an_older_copy
    assert_same_arrays(stored.sweep("life"), expected)
    assert column("note") == ["mine"] * 2 + [""] * 6


@pytest.mark.slow
def test_the_memory_for_opening_a_table_does_not_follow_its_length():
    def peak_bytes(steps):
        command = f"sweep life --size 4 --seeds 20 --every 1 --steps {steps} -o {steps}.csv"
        assert exit_code(command.split()) == 0
        tracemalloc.start()
        try:
            assert exit_code(command.split()) == 0
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    further_rows = 20 * (200 - 20)
    assert peak_bytes(200) - peak_bytes(20) < 50 * further_rows
