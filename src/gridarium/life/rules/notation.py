"""Rules and their grids, as people write them: B3/S23, 23/3, B2-a/S12, HighLife, B3/S23:T72,48."""

import base64
import re

from gridarium.core.errors import SettingError, quote
from gridarium.life.rules.neighborhood import (
    BLOCKS,
    CENTER,
    HEXAGONAL,
    MOORE,
    OFFSETS,
    VON_NEUMANN,
    by_letter,
    with_count,
)
from gridarium.life.rules.rule import NEIGHBORS_BY_SUFFIX, Rule, Shape

# Keyed by the letters and digits of the name.
_NAMED = {
    **dict.fromkeys(("life", "conway", "conwaylife", "conwayslife"), "B3/S23"),
    **dict.fromkeys(("gameoflife", "conwaysgameoflife"), "B3/S23"),
    **dict.fromkeys(("daynight", "dayandnight"), "B3678/S34678"),
    **dict.fromkeys(("morley", "move"), "B368/S245"),
    "2x2": "B36/S125",
    "34life": "B34/S34",
    "amoeba": "B357/S1358",
    "anneal": "B4678/S35678",
    "antilife": "B0123478/S01234678",
    "assimilation": "B345/S4567",
    "coagulations": "B378/S235678",
    "coral": "B3/S45678",
    "diamoeba": "B35678/S5678",
    "drylife": "B37/S23",
    "fredkin": "B1357/S02468",
    "gnarl": "B1/S1",
    "highlife": "B36/S23",
    "justfriends": "B2-a/S12",
    "lifewithoutdeath": "B3/S012345678",
    "livefreeordie": "B2/S0",
    "longlife": "B345/S5",
    "maze": "B3/S12345",
    "mazectric": "B3/S1234",
    "pedestrianlife": "B38/S23",
    "replicator": "B1357/S1357",
    "seeds": "B2/S",
    "serviettes": "B234/S",
    "stains": "B3678/S235678",
    "tlife": "B3/S2-i34q",
    "walledcities": "B45678/S2345",
}

_TERM = r"([0-9])(-?)([aceijknqrtwyz]*)"
_SPELLINGS = [
    re.compile(f"{spelling}(?P<suffix>[vh]?)".replace("COUNTS", f"(?:{_TERM})*"))
    for spelling in (
        r"b(?P<birth>COUNTS)(?:(?:[/_]?s|[/_])(?P<survival>COUNTS))?",
        r"s(?P<survival>COUNTS)(?:(?:[/_]?b|[/_])(?P<birth>COUNTS))?",
        r"(?P<survival>COUNTS)[/_]b?(?P<birth>COUNTS)",
    )
]
_NEIGHBORS_BY_MAP_LENGTH = {86: MOORE, 22: HEXAGONAL, 6: VON_NEUMANN}

_OTHER_FAMILIES = {
    r"r\d+,.*": "Larger than Life rules",
    r".*(history|super|investigator)": "History and Super rules, which have more than two states,",
    r"b?[-\da-z]*/s?[-\da-z]*/[cg]?\d+[vh]?|g\d+/?b.*|b\d.*s.*[cg]\d+|brian.?sbrain|starwars": (
        "Generations rules, which have more than two states,"
    ),
    r"wireworld|langtons.*|jvn\d+|codd\d*": "rules with more than two states",
    r"b.*\d[a-z]*l[evior]?": "rules on a triangular grid",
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
    try:
        if len(text) > _LONGEST_RULE:
            raise SettingError("far too long; try 'B3/S23'")
        if re.search(r"\d\s+\d", text):
            raise SettingError("it has a space between digits; try 'B3/S23'")
        rule, _, grid = "".join(text.split()).partition(":")
        return _rule(rule), _shape(grid.lower())
    except SettingError as error:
        raise SettingError(f"rule {quote(text)}: {error}") from None


def _rule(text: str) -> Rule:
    if text[:3].upper() == "MAP":
        return _mapped(text[3:].rstrip("="))
    text = _NAMED.get(re.sub("[-&'_\u2019]", "", text.lower()), text).lower()
    if wolfram := re.fullmatch("w([0-9]+)", text):
        return _elementary(int(wolfram[1]))
    for spelling in _SPELLINGS:
        if match := spelling.fullmatch(text):
            neighbors = NEIGHBORS_BY_SUFFIX[match["suffix"].upper()]
            return Rule.of(
                *(_blocks(match[part] or "", neighbors) for part in ("birth", "survival"))
            )
    reason = _unsupported(text, _OTHER_FAMILIES) or "not a two-state rule that is known here"
    raise SettingError(f"{reason}; try 'B3/S23', 'B2-a/S12' or 'HighLife'")


def _blocks(counts: str, neighbors: int) -> int:
    """The blocks that text such as 2-a34q stands for."""
    blocks, most = 0, neighbors.bit_count()
    for digit, minus, letters in re.findall(_TERM, counts):
        count = int(digit)
        if count > most:
            raise SettingError(f"neighbour counts run from 0 to {most}, got {count}; try 'B3/S23'")
        if (minus or letters) and neighbors != MOORE:
            raise SettingError("letters after a count are not supported with V or H")
        shapes = by_letter(count)
        if strays := set(letters) - set(shapes):
            allowed = f"the letters {''.join(shapes)}" if shapes else "no letters"
            raise SettingError(f"there is no {count}{min(strays)}; {count} takes {allowed}")
        named = sum({shapes[letter] for letter in letters})
        blocks |= named if letters and not minus else with_count(count, neighbors) - named
    return blocks


def _mapped(code: str) -> Rule:
    """The table in base 64, first bit first. A shorter one leaves out the unused neighbours."""
    if len(code) not in _NEIGHBORS_BY_MAP_LENGTH or not re.fullmatch("[A-Za-z0-9+/]+", code):
        raise SettingError(
            f"MAP takes 86, 22 or 6 characters from A-Z, a-z, 0-9, + and /, got {len(code)}"
        )
    outcomes = "".join(f"{byte:08b}" for byte in base64.b64decode(f"{code}=="))
    used = [bit for bit in OFFSETS if bit & (_NEIGHBORS_BY_MAP_LENGTH[len(code)] | CENTER)]

    def outcome(block: int) -> int:
        return int(outcomes[int("".join("1" if block & bit else "0" for bit in used), 2)])

    return Rule(sum(outcome(block) << block for block in BLOCKS))


def _elementary(number: int) -> Rule:
    """One of Wolfram's rules for a line of cells, as Golly draws it: each row makes the next."""
    if number % 2 or number > 254:
        raise SettingError("Wolfram's rules take an even number from 0 to 254, like 'W30'")
    return Rule(sum(1 << block for block in BLOCKS if block & CENTER or number >> (block >> 6) & 1))


def _shape(grid: str) -> Shape | None:
    if grid in ("", "t0,0", "p0,0"):  # To Golly, a side of 0 is infinite.
        return None
    if match := _GRID.fullmatch(grid):
        size = int(match[2]), int(match[3] or match[2])
        return Shape(size, "wrap" if match[1] == "t" else "dead")
    reason = _unsupported(grid, _OTHER_GRIDS) or "the grid after the colon cannot be read"
    raise SettingError(f"{reason}; ':T72,48' wraps, ':P72,48' has dead edges")


def _unsupported(text: str, kinds: dict[str, str]) -> str | None:
    found = (name for form, name in kinds.items() if re.fullmatch(form, text, re.ASCII))
    return next((f"{name} are not supported" for name in found), None)
