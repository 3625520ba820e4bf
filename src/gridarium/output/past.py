"""The stats of an earlier run, read back: to compare with, or to carry on from."""

import csv
import io
import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridarium.core.errors import FileError, SettingError, quote
from gridarium.core.files.source import Source

Columns = dict[str, NDArray[np.float64]]
"""The values of `step` and of each stat. NaN stands for one that is missing."""

_WORDS_FOR_NUMBERS = {"": math.nan, "none": math.nan, "true": 1.0, "false": 0.0}


def columns_of(run: object) -> Columns:
    """The stats in the file of a run's `-o NAME.csv`, or in what `record` returned."""
    if isinstance(run, Mapping) or hasattr(run, "columns"):  # The second is a DataFrame.
        return _columns_in_mapping(run)
    content = Source.read(run).content
    name = quote(str(run))
    if not isinstance(content, bytes):
        raise FileError(f"there is no file {name} to compare with")
    try:
        return columns_in_text(content.decode("utf-8-sig"))
    except (ValueError, csv.Error) as error:
        reason = "it is not text" if isinstance(error, UnicodeError) else error
        raise FileError(f"{name} is not a run's table, as -o NAME.csv writes: {reason}") from None


def columns_in_text(text: str) -> Columns:
    """The columns of numbers in a run's CSV. This raises ValueError for any other text."""
    lines = csv.reader(io.StringIO(text, newline=""))
    names = next(lines, [])
    if "step" not in names:
        raise ValueError("it has no column 'step'")
    if "sweep" in names:
        raise ValueError("it holds a sweep's many runs")
    rows = []
    for entries in filter(None, lines):
        if len(entries) != len(names):
            raise ValueError(f"line {lines.line_num} does not have {len(names)} entries")
        rows.append(entries)

    columns = {}
    for place, name in enumerate(names):
        with suppress(ValueError):
            columns[name] = np.array([_number_in(row[place]) for row in rows], float)
    if "step" not in columns:
        raise ValueError("its steps are not numbers")
    return columns


def _number_in(entry: str) -> float:
    return float(_WORDS_FOR_NUMBERS.get(entry.lower(), entry))


def _columns_in_mapping(run: Any) -> Columns:
    fault = SettingError("compare must be a .csv file, or columns of numbers as from record()")
    try:
        columns = {str(name): np.asarray(run[name], float) for name in run}
    except (TypeError, ValueError, OverflowError):
        raise fault from None
    shapes = {column.shape for column in columns.values()}
    if [len(shape) for shape in shapes] != [1]:
        raise fault
    return columns
