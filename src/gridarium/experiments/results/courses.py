"""The *course* of each combination: the mean and spread of some stats over its seeds, by step.

A run that has ended keeps its last values while the others go on. Were it dropped instead, the
mean would be that of the survivors, and would rise each time that a population died out.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from gridarium.experiments.entries import ERROR, STEP, Row, as_number
from gridarium.experiments.results.moments import Floats, Moments
from gridarium.experiments.table.table import Table

_MOST_POINTS = 2000


@dataclass
class Course:
    """One combination's runs, other than those that failed."""

    steps: Floats
    stats: dict[str, Moments]
    ends: list[dict[str, float]]
    """The last values of each run."""
    short_count: int = 0
    """The number of runs that ended before the longest."""
    has_gaps: bool = False
    """Whether some run lacked a value at some step."""


def courses_of(table: Table, names: Sequence[str]) -> dict[int, Course]:
    """The course of each combination that has one, by its number."""
    spans: dict[int, tuple[float, float]] = {}
    for combination, run in _runs_in(table, []):
        first, last = spans.get(combination, (math.inf, -math.inf))
        spans[combination] = (min(first, run[STEP][0]), max(last, run[STEP][-1]))

    courses = {}
    for combination, (first, last) in spans.items():
        steps = _steps_between(first, last, table.columns.design.every)
        courses[combination] = Course(steps, {name: Moments(len(steps)) for name in names}, [])
    for combination, run in _runs_in(table, names):
        _take_in(courses[combination], run)
    return courses


def _steps_between(first: float, last: float, every: int | None) -> Floats:
    """Few enough of the steps at which the runs were sampled."""
    if every is None or not math.isfinite(last):
        return np.array([last])
    gap = float(every) * ((last - first) // (every * _MOST_POINTS) + 1)
    return np.append(np.arange(first, last, gap), last)


def _take_in(course: Course, run: dict[str, Floats]) -> None:
    latest_rows = np.searchsorted(run[STEP], course.steps, side="right") - 1
    for name, moments in course.stats.items():
        values = run[name][latest_rows]
        is_known = np.isfinite(values) & (latest_rows >= 0)
        moments.take_in(is_known, values[is_known])
        course.has_gaps |= not is_known.all()
    course.short_count += bool(run[STEP][-1] < course.steps[-1])
    course.ends.append({name: float(run[name][-1]) for name in course.stats})


def _runs_in(table: Table, names: Sequence[str]) -> Iterator[tuple[int, dict[str, Floats]]]:
    """Each run that did not fail: its combination, and its columns of `step` and these names."""
    seed_count = table.columns.design.seed_count
    number = 0
    rows: list[Row] = []
    for row in table.rows():
        rows.append(row)
        if not table.columns.is_final(row):
            continue
        if not row[ERROR]:
            yield number // seed_count, {name: _column(rows, name) for name in (STEP, *names)}
        number += 1
        rows = []


def _column(rows: list[Row], name: str) -> Floats:
    return np.array([as_number(row.get(name, "")) for row in rows], float)  # None becomes NaN.
