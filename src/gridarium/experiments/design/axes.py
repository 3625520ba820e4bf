"""The settings that a sweep varies.

Each is an *axis*. A value's *place* is its position along the axis, and its *label* is the entry
that stands for it in the table.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from gridarium.core.errors import SettingError, quote
from gridarium.core.files.source import Source
from gridarium.core.parsing.numbers import as_typed, parse_count
from gridarium.core.settings.model import Settings
from gridarium.core.settings.specs import specs
from gridarium.core.world import World, with_files_read
from gridarium.experiments.entries import SEED, as_entry

_LARGEST_SEED = 2**64 - 1
_MOST_DIGITS_OF_A_SEED = len(str(_LARGEST_SEED))


class Axis:
    """One varied setting, with the values that it takes."""

    name: str
    values: Sequence[Any]

    def __init__(
        self, kind: type[World], model: type[Settings], name: str, given: Sequence[Any]
    ) -> None:
        self.name = name
        self.values = [with_files_read(kind, {name: value})[name] for value in given]
        self._labels: list[str] = []
        self._places: dict[str, int] = {}
        takes_files = specs(model)[name].takes_files
        for place, value in enumerate(self.values):
            label = label_of(model, name, value)
            if takes_files and label == "array":  # Arrays have no names to tell them apart.
                label = f"array {place}"
            if label in self._places:
                raise SettingError(f"{name} takes the value {quote(label)} twice")
            self._labels.append(label)
            self._places[label] = place

    def __len__(self) -> int:
        return len(self.values)

    def label(self, place: int) -> str:
        return self._labels[place]

    def place_of(self, label: str) -> int | None:
        """The place of the value that has exactly this label, if there is one."""
        return self._places.get(label)


class CountedSeeds(Axis):
    """The seeds from 0 up. There may be very many, so their labels are not listed."""

    def __init__(self, count: int) -> None:
        self.name = SEED
        self.values = range(count)

    def label(self, place: int) -> str:
        return str(place)

    def place_of(self, label: str) -> int | None:
        is_seed = label.isdecimal() and len(label) <= _MOST_DIGITS_OF_A_SEED
        if is_seed and int(label) < len(self):
            return int(label)
        return None


def label_of(model: type[Settings], name: str, value: object) -> str:
    """A value's label. It is the form that the settings give it, so 0.50 and 0.5 share one."""
    if name == SEED:
        return str(parse_count(SEED, value, 0, _LARGEST_SEED))
    if not isinstance(value, Source):
        # The value may be good only beside the other settings. If it is not, the rehearsal says so.
        with suppress(SettingError):
            value = getattr(model(**{name: value}), name)
    return as_entry(as_typed(value))
