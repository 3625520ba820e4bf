"""Putting a run's results back into our spelling: `TRUE` is `true`, and `16.0` steps are `16`.

The kind of a column tells what its entries must have been. A user's stat may change its kind in the
course of a run, though, so there we mend only what we would not have written ourselves.
"""

import re
from decimal import Decimal

from gridarium.experiments.entries import ERROR, as_entry, as_number, with_guard_restored
from gridarium.experiments.table.columns import Columns, Kind
from gridarium.experiments.table.reading import spellings
from gridarium.experiments.table.reading.number_style import NumberStyle
from gridarium.experiments.table.reading.spellings import DamageError

_PLAIN_COUNT = re.compile(r"0|[1-9][0-9]*")
_THOUSANDS = re.compile(r"-?[1-9][0-9]{3,}")
_THOUSANDS_WITH_POINTS = re.compile(r"-?[1-9][0-9]{0,2}(\.[0-9]{3})+")


class StatReader:
    """The reader of one column that is not an axis."""

    def __init__(self, columns: Columns, name: str, style: NumberStyle) -> None:
        self._name = name
        self._kind = columns.kind_of(name)
        self._keeps_its_kind = columns.keeps_its_kind(name)
        self._style = style
        example = as_entry(columns.examples.get(name))
        has_digits = any(character.isdigit() for character in example)
        self._could_turn_into_a_date = has_digits and not spellings.is_date_or_time(example)

    def respelled(self, entry: str) -> str:
        """An entry as the sweep would have written it."""
        if self._kind is Kind.WHOLE and _PLAIN_COUNT.fullmatch(entry):
            return entry
        spellings.check_is_not_an_error(entry)
        if self._kind is Kind.FLOAT:
            self._check_has_kept_its_point(entry)

        if self._kind is Kind.TEXT:
            return self._text(entry)
        if self._kind is Kind.UNKNOWN:
            return self._of_unknown_kind(entry)
        if not self._keeps_its_kind:
            return self._of_changeable_kind(entry)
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
        number = self._reading_meant(readings)
        if self._kind is Kind.WHOLE:
            whole = spellings.whole_number_in(number)
            if whole is not None:
                return as_entry(whole)
            if self._keeps_its_kind:
                raise DamageError("is not a whole number; put the number back")
        return as_entry(float(number))

    def _of_changeable_kind(self, entry: str) -> str:
        """Respell an entry of a user's stat that began as a number or a truth."""
        if _is_as_python_writes_numbers(entry) and not self._has_points_for_thousands(entry):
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
        """Respell an entry that is as likely to be text, such as `1,2`, as a number or a truth."""
        truth = spellings.truth_in_word(entry)
        if truth and not entry.islower():
            return truth
        may_have_a_decimal_comma = "," in entry and "," in spellings.readings_of(entry)
        if may_have_a_decimal_comma and self._style.decimal_mark == ",":
            return self._number(entry)
        if entry not in spellings.NOT_A_NUMBER and as_number(entry) is not None:
            return entry
        return self._text(entry)

    def _reading_meant(self, readings: dict[str, Decimal]) -> Decimal:
        """The number that an entry means, of those that the two decimal marks make of it."""
        numbers = sorted(set(readings.values()), key=abs)
        if len(numbers) == 1:
            return numbers[0]
        if self._style.decimal_mark is not None:
            return readings[self._style.decimal_mark]
        with_decimals, in_thousands = numbers
        if self._kind is Kind.WHOLE and self._keeps_its_kind:
            return in_thousands
        raise DamageError(
            f"may be {with_decimals} or {in_thousands}, and the rest of the table does not show "
            "which; save the file without marks of thousands, and with a point for decimals"
        )

    def _has_points_for_thousands(self, entry: str) -> bool:
        """Whether an entry has two points, or has one where the decimal mark is the comma."""
        if not _THOUSANDS_WITH_POINTS.fullmatch(entry):
            return False
        return entry.count(".") > 1 or self._style.decimal_mark == ","

    def _check_has_kept_its_point(self, entry: str) -> None:
        """Refuse a float such as 2.875 that a spreadsheet has read as 2875."""
        has_lost_it = _THOUSANDS.fullmatch(entry) and self._style.misread_our_points
        if has_lost_it or self._has_points_for_thousands(entry):
            raise DamageError(
                "is probably a number whose decimal point a spreadsheet took for a mark of "
                "thousands; put the number back, and open the table with English numbers"
            )


def _is_as_python_writes_numbers(entry: str) -> bool:
    if entry.removeprefix("-").isdecimal():
        return True
    number = as_number(entry)
    return number is not None and str(number) == entry
