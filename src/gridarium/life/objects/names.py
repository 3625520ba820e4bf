"""What objects are called: by Catagolue's apgcodes, and by people."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from gridarium.life.files.apgcode import spell_cells
from gridarium.life.objects.orbit import Orbit, at_origin
from gridarium.life.objects.separation import parts_of
from gridarium.life.rules.rule import Rule

_WIDEST_CODED = 512

COMMON_NAMES = {
    "xs4_33": "block",
    "xs4_252": "tub",
    "xs5_253": "boat",
    "xs6_696": "beehive",
    "xs6_356": "ship",
    "xs6_25a4": "barge",
    "xs6_39c": "aircraft carrier",
    "xs6_bd": "snake",
    "xs7_2596": "loaf",
    "xs7_25ac": "long boat",
    "xs7_178c": "eater",
    "xs7_3lo": "long snake",
    "xs8_6996": "pond",
    "xs8_69ic": "mango",
    "xs8_25ak8": "long barge",
    "xs8_35ac": "long ship",
    "xs8_3pm": "shillelagh",
    "xs8_178k8": "tub with tail",
    "xs8_312ko": "canoe",
    "xs8_rr": "bi-block",
    "xs9_31ego": "integral sign",
    "xs9_4aar": "hat",
    "xs9_25ako": "very long boat",
    "xs9_178ko": "trans-boat with tail",
    "xs10_g8o652z01": "boat-tie",
    "xs10_35ako": "very long ship",
    "xs10_69ar": "loop",
    "xs11_g8o652z11": "boat tie ship",
    "xs11_g0s453z11": "elevener",
    "xs12_g8o653z11": "ship-tie",
    "xs12_raar": "table on table",
    "xs14_g88m952z121": "half-bakery",
    "xs14_69bqic": "paperclip",
    "xs14_g88b96z123": "big S",
    "xs14_69bo8a6": "fourteener",
    "xs16_g88m996z1221": "bipond",
    "xp2_7": "blinker",
    "xp2_7e": "toad",
    "xp2_318c": "beacon",
    "xp2_2a54": "clock",
    "xp2_31ago": "bipole",
    "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401": "pulsar",
    "xp4_37bkic": "mold",
    "xp5_idiidiz01w1": "octagon 2",
    "xp8_gk2gb3z11": "figure eight",
    "xp8_4b23021eaz57840c4d2": "galaxy",
    "xp14_j9d0d9j": "tumbler",
    "xp15_4r4z4r4": "pentadecathlon",
    "xp30_w33z8kqrqk8zzzw33": "queen bee shuttle",
    "xp46_033y133zzzckgsxsgkczz0cc": "twin bees shuttle",
    "xq4_153": "glider",
    "xq4_6frc": "lightweight spaceship",
    "xq4_27dee6": "middleweight spaceship",
    "xq4_27deee6": "heavyweight spaceship",
    "xq7_3nw17862z6952": "loafer",
    "xq7_7dfxg88gxfd7zw123u2222u321": "weekender",
    "xq10_o5995ozes88sezw33": "copperhead",
}


def kind_of(period: int, moves: bool) -> str:
    return "spaceship" if moves else "oscillator" if period > 1 else "still life"


def apgcode_of(orbit: Orbit, rule: Rule) -> str:
    """Of all its phases and positions, the one that is spelled shortest, and then first."""
    if any(max(map(max, at_origin(cells)[0])) >= _WIDEST_CODED for cells in orbit.phases):
        return oversized_code(orbit.period, orbit.moves, len(orbit.phases[0]))
    spellings = (
        spell_cells(at_origin(symmetry(x, y) for x, y in cells)[0])
        for cells in orbit.phases
        for symmetry in rule.symmetries
    )
    prefix = _prefix(orbit.period, orbit.moves, len(orbit.phases[0]))
    return f"x{prefix}_{min(spellings, key=lambda text: (len(text), text))}"


def oversized_code(period: int, moves: bool, population: int) -> str:
    return f"ov_{_prefix(period, moves, population)}"


def _prefix(period: int, moves: bool, population: int) -> str:
    return f"q{period}" if moves else f"p{period}" if period > 1 else f"s{population}"


def speed_of(period: int, dx: int, dy: int) -> dict[str, Any]:
    """In the speed of light, c, which is a cell a generation."""
    less, more = sorted((abs(dx), abs(dy)))
    if 0 < less < more:
        return {"speed": f"({more},{less})c/{period}", "direction": "oblique", "dx": dx, "dy": dy}
    cells, generations = Fraction(more, period).as_integer_ratio()
    speed = f"{cells if cells > 1 else ''}c{f'/{generations}' if generations > 1 else ''}"
    return {"speed": speed, "direction": "diagonal" if less else "orthogonal", "dx": dx, "dy": dy}


def census_of(groups: Mapping[Orbit, int], rule: Rule) -> list[dict[str, Any]]:
    """The objects in so many copies of each group, commonest first."""
    parts: Counter[Orbit] = Counter()
    for group, copies in groups.items():
        for part in parts_of(group, rule):
            parts[part] += copies
    counts: Counter[tuple[str, str, int]] = Counter()
    for part, copies in parts.items():
        counts[apgcode_of(part, rule), kind_of(part.period, part.moves), part.period] += copies
    return [
        {
            "count": count,
            "name": COMMON_NAMES.get(code),
            "apgcode": code,
            "kind": kind,
            "period": period,
        }
        for (code, kind, period), count in sorted(
            counts.items(), key=lambda item: (-item[1], item[0])
        )
    ]
