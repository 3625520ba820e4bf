"""Putting a run's results back into our spelling: `TRUE` is `true`, and `16.0` steps are `16`.

The kind of a column tells what its entries must have been. A user's stat may change its kind in the
course of a run, though, so there we mend only what we cannot have written ourselves.
"""

import re
from collections.abc import Callable
from decimal import Decimal

from gridarium.experiments.entries import ERROR, as_entry, as_number, with_guard_restored
from gridarium.experiments.table.columns import Columns, Kind
from gridarium.experiments.table.reading import spellings
from gridarium.experiments.table.reading.spellings import DamageError

_COUNT = re.compile("0|[1-9][0-9]*")

DecimalMark = Callable[[], str | None]
"""A function that gives a table's decimal mark, if that can be told. It reads the whole table."""


class StatReader:
    """The reader of one column that is not an axis."""

    def __init__(self, columns: Columns, name: str, decimal_mark: DecimalMark) -> None:
        self._name = name
        self._kind = columns.kind_of(name)
        self._keeps_its_kind = columns.keeps_its_kind(name)
        self._decimal_mark = decimal_mark
        example = as_entry(columns.examples.get(name))
        has_digits = any(character.isdigit() for character in example)
        self._could_turn_into_a_date = has_digits and not spellings.is_date_or_time(example)

    def respelled(self, entry: str) -> str:
        """An entry as the sweep would have written it."""
        if self._kind is Kind.WHOLE and _COUNT.fullmatch(entry):
            return entry
        spellings.check_is_not_an_error(entry)
        if self._kind is Kind.TEXT:
            return self._text(entry)
        if self._kind is Kind.UNKNOWN:
            return self._of_unknown_kind(entry)
        if not self._keeps_its_kind:
            return self._users_stat(entry)
        if entry in spellings.MISSING:
            return ""
        if self._kind is Kind.TRUTH:
            return self._truth(entry)
        return self._number(entry)

    def _text(self, entry: str) -> str:
        missing = spellings.MISSING if self._name == ERROR else spellings.NOT_A_NUMBER
        if entry in missing:
            return ""
        if self._could_turn_into_a_date:
            spellings.check_is_not_a_date(entry)
        return with_guard_restored(entry)

    def _truth(self, entry: str) -> str:
        truth = spellings.truth_in(entry)
        if truth is None:
            raise spellings.unknown_truth()
        return truth

    def _number(self, entry: str) -> str:
        readings = spellings.readings_of(entry)
        if not readings:
            spellings.check_is_not_a_date(entry)
            raise DamageError("is not a number; put the number back")
        number = self._choose(readings, entry)
        if self._kind is not Kind.WHOLE:
            return as_entry(float(number))
        whole = spellings.whole_number_in(number)
        if whole is not None:
            return as_entry(whole)
        if self._keeps_its_kind:
            raise DamageError("is not a whole number; put the number back")
        return as_entry(float(number))

    def _users_stat(self, entry: str) -> str:
        """Respell an entry of a user's stat that began as a number or a truth."""
        if _is_as_python_writes_numbers(entry) and not self._may_be_grouped(entry):
            return entry
        if entry in spellings.MISSING:
            return ""
        if truth := spellings.truth_in_word(entry):
            return truth
        if spellings.readings_of(entry):
            return self._number(entry)
        if self._kind is Kind.TRUTH and entry.isupper():  # It is probably in another language.
            return self._truth(entry)
        return self._text(entry)

    def _of_unknown_kind(self, entry: str) -> str:
        """Respell an entry that may as well be text, such as `1,2`, as a number or a truth."""
        truth = spellings.truth_in_word(entry)
        if truth and not entry.islower():
            return truth
        if "," in entry and "," in spellings.readings_of(entry) and self._decimal_mark() == ",":
            return self._number(entry)
        if entry not in spellings.NOT_A_NUMBER and as_number(entry) is not None:
            return entry
        return self._text(entry)

    def _may_be_grouped(self, entry: str) -> bool:
        """Whether an entry such as 1.234 is in a table whose decimal mark is the comma."""
        return len(set(spellings.readings_of(entry).values())) > 1 and self._decimal_mark() == ","

    def _choose(self, readings: dict[str, Decimal], entry: str) -> Decimal:
        """The reading that is meant, among those that the two decimal marks give."""
        if len(set(readings.values())) == 1:
            mark = next(iter(readings))
        else:
            mark = self._decimal_mark() or self._mark_by_kind(readings)
        has_only_points = "." in entry and "," not in entry
        if mark == "," and has_only_points and self._kind is Kind.FLOAT:
            raise DamageError(
                "is probably a number whose decimal point a spreadsheet took for a mark of "
                "thousands; put the number back"
            )
        return readings[mark]

    def _mark_by_kind(self, readings: dict[str, Decimal]) -> str:
        """The decimal mark for an entry such as 1,234, when the rest of the table is no help."""
        smaller, larger = sorted(readings.values(), key=abs)
        whole = [mark for mark, number in readings.items() if number == int(number)]
        if self._kind is Kind.WHOLE and len(whole) == 1:
            return whole[0]
        raise DamageError(
            f"may be {smaller} or {larger}, and the rest of the table does not show which; "
            "save the file without marks of thousands, and with a point for decimals"
        )


def _is_as_python_writes_numbers(entry: str) -> bool:
    if entry.removeprefix("-").isdecimal():
        return True
    number = as_number(entry)
    return number is not None and str(number) == entry
