"""Finding which value of a varied setting an entry stands for, however it is now spelled."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from typing import NoReturn

from gridarium.core.errors import quote
from gridarium.experiments.design.axes import Axis
from gridarium.experiments.entries import FALSE, GUARD, SEED, TRUE
from gridarium.experiments.table.plain_form import KEEP_ODD_BYTES
from gridarium.experiments.table.reading import spellings
from gridarium.experiments.table.reading.spellings import DamageError

_SLIP_OF_PANDAS = Decimal("1e-12")  # Its parser may get the last few of 17 digits wrong.
_FULL_CELL = 10  # A spreadsheet rounds a number that would take more characters than this.
_DIGITS_IN_A_SPREADSHEET = 15


class LabelReader:
    """The reader of one axis's column."""

    def __init__(self, axis: Axis) -> None:
        self._axis = axis

    def place_of(self, entry: str) -> int:
        """The place along the axis of the one value that an entry can mean."""
        exact_place = self._axis.place_of(entry)
        if exact_place is not None:
            return exact_place
        places = self._seeds_for(entry) if self._axis.name == SEED else self._values_for(entry)
        if not places:
            self._refuse(entry)
        if len(places) > 1:
            labels = " or ".join(quote(self._axis.label(place)) for place in sorted(places)[:2])
            raise DamageError(f"may have been {labels} before it was saved again; put that back")
        return places.pop()

    def knows(self, entry: str) -> bool:
        try:
            self.place_of(entry)
        except DamageError:
            return False
        return True

    def could_begin_a_label(self, entry: str) -> bool:
        # A kill may have cut a character in two, so it is bytes that are compared.
        start = entry.encode(errors=KEEP_ODD_BYTES)
        return any(
            label.encode(errors=KEEP_ODD_BYTES).startswith(start) for label in self._labels()
        )

    def _seeds_for(self, entry: str) -> set[int]:
        """The places of the seeds that an entry can mean. Only the very number will do."""
        seeds = map(spellings.whole_number_in, spellings.readings_of(entry).values())
        places = (self._axis.place_of(str(seed)) for seed in seeds)
        return {place for place in places if place is not None}

    def _values_for(self, entry: str) -> set[int]:
        """The places of the values that an entry can mean: as text, as a number, or as a truth."""
        if same_text := self._places_by_gist.get(_gist(entry)):
            return set(same_text)
        numbers = spellings.readings_of(entry).values()
        places = {place for number in numbers for place in self._places_of_number(number, entry)}
        if places:
            return places
        truth = spellings.truth_in(entry)
        return set(self._places_by_gist.get(truth, ())) if truth else set()

    def _places_of_number(self, number: Decimal, entry: str) -> list[int]:
        """The places of the values that equal a number, or else that saving would turn into it."""
        if equal := self._places_within(number, Decimal(0)):
            return equal
        slip = abs(number) * _SLIP_OF_PANDAS
        if len(entry) >= _FULL_CELL:
            slip = max(slip, spellings.last_place(number) / 2)
        places = self._places_within(number, slip)
        # A setting that counts things is exact, however large it is.
        return [place for place in places if not self._axis.label(place).lstrip("-").isdecimal()]

    def _places_within(self, number: Decimal, distance: Decimal) -> list[int]:
        """The places of the first two values near a number. Two are enough to show a doubt."""
        first = bisect_left(self._numbers, (number - distance,))
        nearest = self._numbers[first : first + 2]
        return [place for value, place in nearest if value <= number + distance]

    def _refuse(self, entry: str) -> NoReturn:
        """Raise the likeliest reason why an entry is none of the axis's values."""
        if entry in spellings.MISSING:
            raise DamageError("is empty; put the value back")
        spellings.check_is_not_an_error(entry)
        spellings.check_is_not_a_date(entry)
        takes_truths = all(label in (TRUE, FALSE) for label in self._labels())
        if takes_truths and spellings.truth_in(entry) is None:
            raise spellings.unknown_truth()
        if not entry.isprintable():
            raise DamageError('is not UTF-8 text; save the file as "CSV UTF-8"')
        advice = "include it in this sweep, or choose another name for this sweep's table"
        if (label := self._label_that_rounds_to(entry)) is not None:
            advice = f"if a spreadsheet rounded {label} to that, put it back, or else {advice}"
        raise DamageError(f"is not one of this sweep's values; {advice}")

    def _label_that_rounds_to(self, entry: str) -> str | None:
        if self._axis.name == SEED and len(entry) <= _DIGITS_IN_A_SPREADSHEET:
            return None
        for number in spellings.readings_of(entry).values():
            last_place_kept = abs(number).scaleb(1 - _DIGITS_IN_A_SPREADSHEET)
            distance = max(spellings.last_place(number) / 2, last_place_kept)
            if places := self._places_within(number, distance):
                return self._axis.label(places[0])
        return None

    def _labels(self) -> Iterator[str]:
        return map(self._axis.label, range(len(self._axis)))

    @cached_property
    def _places_by_gist(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for place, label in enumerate(self._labels()):
            places[_gist(label)].append(place)
        return places

    @cached_property
    def _numbers(self) -> list[tuple[Decimal, int]]:
        """Each value that is a number, with its place, from the least to the greatest."""
        numbers = []
        for place, label in enumerate(self._labels()):
            number = spellings.readings_of(label).get(".")
            if number is not None:
                numbers.append((number, place))
        return sorted(numbers)


def _gist(entry: str) -> str:
    """What is left of an entry when the differences that saving can make are taken away."""
    if entry in spellings.MISSING:
        return ""
    return spellings.truth_in_word(entry) or entry.lstrip(GUARD).casefold()
