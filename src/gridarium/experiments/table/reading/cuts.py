"""Telling a row that a kill cut short from a row of the user's. Neither has a stamp.

A cut row is known by its content, and not by its place at the end of the file, since a spreadsheet
may have padded it and sorted it in among the others.
"""

from collections.abc import Mapping, Sequence

from gridarium.experiments.entries import SEED, WORLD, Row
from gridarium.experiments.table.reading.labels import LabelReader
from gridarium.experiments.table.reading.spellings import MISSING


def is_start_of_a_run(
    row: Row, names: Sequence[str], labels: Mapping[str, LabelReader], world: str
) -> bool:
    """Whether a row is like one of ours as far as it goes. `names` are our columns, in order."""
    filled = [name for name in names if row.get(name, "") not in MISSING]
    if not filled:
        return False
    last = filled[-1]  # The cut may have come in the middle of this entry.
    before_last = names[: names.index(last)]
    for name in before_last:
        if name in labels and not labels[name].knows(row[name]):
            return False

    if last in labels:
        return labels[last].knows(row[last]) or labels[last].could_begin_a_label(row[last])
    if last == WORLD:
        return world.startswith(row[last])
    # The row of a run that crashed has its seed, but not the world's name.
    return SEED in before_last or row.get(WORLD) == world
