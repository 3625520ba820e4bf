"""Rules and the grids that come with them, as people write them: B3/S23, 23/3, B3/S23:T72,48."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from gridarium.core.errors import SettingError, quote

Edges = Literal["wrap", "dead", "open"]


@dataclass(frozen=True)
class Rule:
    """The numbers of live neighbours at which a dead cell is born, and a live one survives."""

    birth: frozenset[int]
    survival: frozenset[int]

    def __str__(self) -> str:
        birth, survival = ("".join(map(str, sorted(part))) for part in (self.birth, self.survival))
        return f"B{birth}/S{survival}"


class Shape(NamedTuple):
    """A bounded grid. Golly writes it after the rule: T (torus) wraps, P (plane) has dead edges."""

    size: tuple[int, int]
    edges: Edges

    def __str__(self) -> str:
        return f":{'T' if self.edges == 'wrap' else 'P'}{self.size[0]},{self.size[1]}"


CONWAY = Rule(frozenset({3}), frozenset({2, 3}))

# Keyed by the letters and digits of the name.
_NAMED = {
    "life": "B3/S23",
    "conway": "B3/S23",
    "conwayslife": "B3/S23",
    "highlife": "B36/S23",
    "seeds": "B2/S",
    "daynight": "B3678/S34678",
    "dayandnight": "B3678/S34678",
    "lifewithoutdeath": "B3/S012345678",
    "replicator": "B1357/S1357",
    "maze": "B3/S12345",
    "diamoeba": "B35678/S5678",
    "2x2": "B36/S125",
    "34life": "B34/S34",
    "morley": "B368/S245",
    "anneal": "B4678/S35678",
}

_SPELLINGS = [
    re.compile(spelling, re.ASCII)
    for spelling in (
        r"b(?P<birth>\d*)(?:(?:[/_]?s|/)(?P<survival>\d*))?",
        r"s(?P<survival>\d*)(?:(?:[/_]?b|/)(?P<birth>\d*))?",
        r"(?P<survival>\d*)/b?(?P<birth>\d*)",
    )
]

_OTHER_FAMILIES = {
    r"map.*": "MAP rules",
    r"r\d+,.*": "Larger than Life rules",
    r".*(history|super)": "History and Super rules",
    r"b?\d*/s?\d*/[cg]?\d+|g\d+/?b.*": "Generations rules, which have more than two states,",
    r"[bs\d/_]+v": "rules on the von Neumann neighbourhood",
    r"[bs\d/_]+h": "rules on the hexagonal neighbourhood",
    r"[bs]?\d[-bs\d/_aceijknqrtwyz]*": "non-totalistic rules in Hensel's notation",
}
_OTHER_GRIDS = {
    r"k.*": "Klein bottles",
    r"c.*": "cross-surfaces",
    r"s.*": "spheres",
    r"t.*[-+].*": "tori with a shift",
    r"[tp](0+,\d+|\d+,0+)": "grids that are infinite in one direction",
}
_GRID = re.compile(r"([tp])0*([1-9]\d{0,17})(?:,0*([1-9]\d{0,17}))?", re.ASCII)
_LONGEST_RULE = 200


def parse_rule(text: str) -> tuple[Rule, Shape | None]:
    """The rule, and the grid written after it, if any."""
    if len(text) > _LONGEST_RULE:
        raise SettingError(f"rule {quote(text)}: far too long; try 'B3/S23'")
    if re.search(r"\d\s+\d", text):
        raise SettingError(f"rule {quote(text)}: it has a space between digits; try 'B3/S23'")
    rule, _, grid = "".join(text.lower().split()).partition(":")
    return _counts(rule, text), _shape(grid, text)


def _counts(rule: str, text: str) -> Rule:
    rule = _NAMED.get(re.sub(r"[-&'_]", "", rule), rule).lower()
    for spelling in _SPELLINGS:
        if match := spelling.fullmatch(rule):
            if "9" in rule:
                raise SettingError(
                    f"rule {quote(text)}: neighbour counts run from 0 to 8, got 9; try 'B3/S23'"
                )
            birth, survival = (match[part] or "" for part in ("birth", "survival"))
            return Rule(frozenset(map(int, birth)), frozenset(map(int, survival)))
    reason = "not a birth/survival rule"
    if not rule.isdigit():
        reason = _unsupported(rule, _OTHER_FAMILIES) or reason
    raise SettingError(f"rule {quote(text)}: {reason}; try 'B3/S23', '23/3' or 'HighLife'")


def _shape(grid: str, text: str) -> Shape | None:
    if grid in ("", "t0,0", "p0,0"):  # To Golly, a side of 0 is infinite.
        return None
    if match := _GRID.fullmatch(grid):
        size = int(match[2]), int(match[3] or match[2])
        return Shape(size, "wrap" if match[1] == "t" else "dead")
    reason = _unsupported(grid, _OTHER_GRIDS) or "the grid after the colon cannot be read"
    raise SettingError(f"rule {quote(text)}: {reason}; ':T72,48' wraps, ':P72,48' has dead edges")


def _unsupported(text: str, kinds: dict[str, str]) -> str | None:
    found = (name for form, name in kinds.items() if re.fullmatch(form, text, re.ASCII))
    return next((f"{name} are not supported" for name in found), None)
