"""The ways in which pandas and spreadsheets spell truths, numbers and missing values."""

import re
from decimal import Decimal

from gridarium.experiments.entries import FALSE, TRUE, as_text


class DamageError(Exception):
    """An entry cannot be read for certain. The message says why, in words that follow "which"."""


NOT_A_NUMBER = {"nan", "NaN", "<NA>", "#N/A"}
"""These stand for an empty entry in any column."""
MISSING = {"", *NOT_A_NUMBER, "NAN", "NA", "N/A", "NULL", "null", "None"}
"""These stand for an empty entry in a column that does not hold text."""

# A spreadsheet saves truths in its own language.
_WORDS_FOR_TRUTHS = (
    ("true", "false"),
    ("wahr", "falsch"),
    ("vrai", "faux"),
    ("verdadero", "falso"),
    ("verdadeiro", "falso"),
    ("vero", "falso"),
    ("waar", "onwaar"),
    ("sant", "falskt"),
    ("prawda", "fałsz"),
    ("истина", "ложь"),
)
_TRUTH_OF_WORD = {
    word: truth
    for words in _WORDS_FOR_TRUTHS
    for word, truth in zip(words, (TRUE, FALSE), strict=True)
}
_TRUTH_OF_ANSWER = {"yes": TRUE, "no": FALSE, "1": TRUE, "0": FALSE, "1.0": TRUE, "0.0": FALSE}

_LONGEST_NUMBER = 400  # No program writes a longer one but as plain digits.
_SPACES_IN_NUMBERS = " '\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{RIGHT SINGLE QUOTATION MARK}"
_MONTHS = (
    "jan feb mar apr may jun jul aug sep sept oct nov dec "
    "mär mrz mai okt dez janv févr mars avr juin juil août déc ene abr ago dic"
)
_MONTH = rf"(?:{'|'.join(_MONTHS.split())})\.?"
_FORMS_OF_A_DATE = (
    r"\d{1,4}[-/.]\d{1,2}[-/.]\d{0,4}(?:[ T][\d:]+)?",  # 2026-03-23, or 23.03.
    rf"\d\d?[-/. ]+{_MONTH}(?:[-/. ]\d+)?",  # 23-Mar
    rf"{_MONTH}[-/ ]\d\d",  # Mar-23
    r"\d\d?:\d\d:\d\d(?: [AP]M)?",  # 03:23:00
)
_DATE_OR_TIME = re.compile("|".join(_FORMS_OF_A_DATE), re.IGNORECASE)
_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]{3,}[!?]|Err:\d{3}")  # #NAME?, or LibreOffice's Err:509


def truth_in_word(entry: str) -> str | None:
    """Our spelling of a word that a spreadsheet has for true or false."""
    return _TRUTH_OF_WORD.get(entry.casefold())


def truth_in(entry: str) -> str | None:
    """Our spelling of an entry that is known to be a truth, which may also be `yes` or `1`."""
    return truth_in_word(entry) or _TRUTH_OF_ANSWER.get(entry.casefold())


def _number_pattern(decimal_mark: str, group_mark: str) -> re.Pattern[str]:
    plain = r"\d+"
    grouped = rf"[1-9]\d{{0,2}}(?:[{group_mark}{_SPACES_IN_NUMBERS}]\d{{3}})+"
    fraction = rf"(?:[{decimal_mark}](?P<fraction>\d+))?"
    exponent = r"(?:[eE](?P<exponent>[+-]?\d{1,3}))?"
    return re.compile(
        rf"(?P<sign>[+-]?)(?P<whole>{plain}|{grouped}|){fraction}{exponent} ?(?P<percent>%?)",
        re.ASCII,
    )


_NUMBER_PATTERNS = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}


def readings_of(entry: str) -> dict[str, Decimal]:
    """The number in an entry, for each decimal mark with which the entry makes sense.

    So `0,5` has one reading, `12` has the same one twice, and `1,234` has two that differ.
    """
    text = as_text(entry).replace("\N{MINUS SIGN}", "-")
    if len(text) > _LONGEST_NUMBER:
        return {}
    readings = {}
    for decimal_mark, pattern in _NUMBER_PATTERNS.items():
        match = pattern.fullmatch(text)
        if match and (match["whole"] or match["fraction"]):
            readings[decimal_mark] = _number_in(match)
    return readings


def _number_in(match: re.Match[str]) -> Decimal:
    whole = re.sub(r"\D", "", match["whole"])
    exponent = int(match["exponent"] or 0)
    if match["percent"]:
        exponent -= 2
    return Decimal(f"{match['sign']}{whole}.{match['fraction'] or ''}e{exponent}")


def whole_number_in(number: Decimal) -> int | None:
    """A number as an int, if it is whole. One that has lost digits, as 1.23E+18 has, is refused."""
    if number != number.to_integral_value():
        return None
    spells_out_its_units = last_place(number) <= 1
    # R writes 100000 as 1e+05. No program rounds by itself a number that is so short.
    is_short_and_round = len(number.normalize().as_tuple().digits) == 1 and abs(number) < 10**11
    if not (spells_out_its_units or is_short_and_round):
        raise DamageError(
            "has lost its last digits, because a spreadsheet or pandas rounded it; "
            "put the whole number back"
        )
    return int(number)


def last_place(number: Decimal) -> Decimal:
    """What a number's last digit counts: 0.01 for 1.25, and 100 for 1.2E+3."""
    return Decimal(f"1e{number.as_tuple().exponent}")


def is_date_or_time(entry: str) -> bool:
    return _DATE_OR_TIME.fullmatch(entry) is not None


def check_is_not_a_date(entry: str) -> None:
    if is_date_or_time(entry):
        raise DamageError(
            "is a date or a time that a spreadsheet made of the value; put the value back, "
            "and open that column as text"
        )


def check_is_not_an_error(entry: str) -> None:
    if _SPREADSHEET_ERROR.fullmatch(entry):
        raise DamageError("is an error that a spreadsheet put in place of the value; put that back")


def unknown_truth() -> DamageError:
    return DamageError(
        "is not a word that we know for true or false; a spreadsheet may have translated it, "
        "so replace it with true or false"
    )
