"""The settings that a sweep varies, and how its table names their values."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from gridarium.core.errors import SettingError, quote
from gridarium.core.files.source import Source
from gridarium.core.parsing.numbers import as_typed, parse_count
from gridarium.core.settings.model import Settings
from gridarium.core.settings.specs import specs
from gridarium.core.world import World, with_files_read
from gridarium.experiments.entries import as_entry


class Axis:
    name: str
    values: Sequence[Any]

    def __init__(self, kind: type[World], name: str, given: Sequence[Any]) -> None:
        model = kind.settings_model
        self.name, self.values = name, [with_files_read(kind, {name: each})[name] for each in given]
        self._labels = [label_of(model, name, value) for value in self.values]
        if specs(model)[name].kind == "file":
            self._labels = [
                f"array {i}" if each == "array" else each for i, each in enumerate(self._labels)
            ]
        self._places = {label: place for place, label in enumerate(self._labels)}
        for place, label in enumerate(self._labels):
            if self._places[label] != place:
                raise SettingError(f"{name} takes the value {quote(label)} twice")

    def label(self, place: int) -> str:
        return self._labels[place]

    def place_of(self, label: str) -> int | None:
        return self._places.get(label)


class Seeds(Axis):
    """From 0 up. There may be very many, so they are not listed."""

    def __init__(self, count: int) -> None:
        self.name, self.values = "seed", range(count)

    def label(self, place: int) -> str:
        return str(place)

    def place_of(self, label: str) -> int | None:
        is_number = label.isdecimal() and len(label) < 20
        return int(label) if is_number and int(label) in self.values else None


def label_of(model: type[Settings], name: str, value: object) -> str:
    """In the form that the settings give it, so that 0.50 and 0.5 are the same."""
    if name == "seed":
        return str(parse_count("seed", value, 0, 2**64 - 1))
    if not isinstance(value, Source):
        # It may be good only beside the other settings. If it is not, the rehearsal says why.
        with suppress(SettingError):
            value = getattr(model(**{name: value}), name)
    return as_entry(as_typed(value))
