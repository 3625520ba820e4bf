"""Help for tests in which a sweep meets a table that is already there."""

import csv
import io
from concurrent.futures import Future
from pathlib import Path

import pytest
from numpy.testing import assert_array_equal

import gridarium as ga
from gridarium.experiments import sweeping
from gridarium.experiments.workers.batches import run_batch

TABLE = Path("runs.csv")


class PoolInThisProcess:
    """A pool that notes the runs that it is given. It saves the second that a worker takes."""

    crash_error = ChildProcessError

    def __init__(self):
        self.task = None
        self.runs = []
        self.before_each_batch = lambda runs: None

    def open(self, task, *_):
        self.task = task
        self.runs = []
        return self

    def size(self):
        return 1

    def submit(self, runs):
        self.before_each_batch(runs)
        report = run_batch(self.task, runs[:1])
        self.runs += runs[:1]
        future = Future()
        future.set_result(report)
        return future

    def close(self):
        pass


def use_pool_in_this_process(monkeypatch):
    pool = PoolInThisProcess()
    monkeypatch.setattr(sweeping, "open_pool", pool.open)
    return pool


def read_lines():
    """The table's header and rows, each as a list of entries."""
    with TABLE.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def read_rows():
    """The table's rows, each with its entries by the names of their columns."""
    header, *rows = read_lines()
    return [dict(zip(header, row, strict=True)) for row in rows]


def write_lines(lines, **dialect):
    text = io.StringIO()
    csv.writer(text, **({"lineterminator": "\n"} | dialect)).writerows(lines)
    TABLE.write_bytes(text.getvalue().encode())


def column(name):
    header, *rows = read_lines()
    return [row[header.index(name)] for row in rows]


def set_entry(line, name, entry):
    lines = read_lines()
    lines[line - 1][lines[0].index(name)] = entry
    write_lines(lines)


def assert_same_arrays(actual, expected):
    assert list(actual) == list(expected)
    for name, array in expected.items():
        assert_array_equal(actual[name], array, err_msg=name, strict=True)


def refusal(sweep):
    """The message with which a sweep refuses the table, which it must leave as it was."""
    before = TABLE.read_bytes()
    with pytest.raises(ga.FileError) as caught:
        sweep()
    assert TABLE.read_bytes() == before
    assert "delete" not in str(caught.value)
    return str(caught.value)
