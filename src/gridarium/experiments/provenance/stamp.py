"""The entry in a row's `sweep` column, such as v0.2.0-s66bd2fba8d-d0f3a91c2.

Its parts are Gridarium's version, the hash of the set-up, and the hash of the built-in data. The
letters keep a spreadsheet from taking it for a number or a date. It ends in a part of fixed
length, so a stamp that a kill has cut short is never a valid one.

Gridarium 0.1.0 wrote only the middle part.
"""

import re
from typing import NamedTuple

from packaging.version import InvalidVersion, Version

from gridarium.experiments.edition import DATA_DIGITS

SETUP_DIGITS = 10
FIRST_RELEASE = Version("0.1.0")

_SETUP = rf"s(?P<setup>[0-9a-f]{{{SETUP_DIGITS}}})"
_DATA = rf"d(?P<data>[0-9a-f]{{{DATA_DIGITS}}})"
_STAMP = re.compile(rf"v(?P<version>[^-\s]{{1,80}})-{_SETUP}-{_DATA}")
_STAMP_OF_FIRST_RELEASE = re.compile(_SETUP)
_START_OF_A_STAMP = re.compile(r"s[0-9a-f]*|v|v\d\S*")


class Stamp(NamedTuple):
    """What a row says of its origin."""

    version: Version
    setup: str
    data: str | None

    def __str__(self) -> str:
        if self.data is None:
            return f"s{self.setup}"
        return f"v{self.version}-s{self.setup}-d{self.data}"


def parse_stamp(entry: str) -> Stamp | None:
    """The stamp in an entry, or None if the entry is not a whole stamp."""
    entry = entry.strip().lower()
    if match := _STAMP_OF_FIRST_RELEASE.fullmatch(entry):
        return Stamp(FIRST_RELEASE, match["setup"], data=None)
    if match := _STAMP.fullmatch(entry):
        try:
            return Stamp(Version(match["version"]), match["setup"], match["data"])
        except InvalidVersion:
            return None
    return None


def could_begin_a_stamp(entry: str) -> bool:
    return _START_OF_A_STAMP.fullmatch(entry) is not None


def holds_a_stamp(text: str) -> bool:
    """Whether a stamp of any release is somewhere within a longer text."""
    return re.search(rf"\b{_SETUP}\b", text) is not None
