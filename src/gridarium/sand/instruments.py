"""What a sandbox measures besides its counts: its thermometers, and its books of energy."""

import re
from collections.abc import Sequence

import numpy as np
from PIL.ImageColor import getrgb

from gridarium.core import limits
from gridarium.core.errors import SettingError, quote
from gridarium.core.geometry.bounds import Bounds, Indices
from gridarium.core.parts import BLUE, GREEN, ORANGE, RED
from gridarium.core.pictures.drawing import Picture, Selection
from gridarium.core.snapshots.reading import Snapshot
from gridarium.sand.materials.table import Materials
from gridarium.sand.sandbox.sandbox import Sandbox
from gridarium.sand.sandbox.thermal import UNITS_PER_JOULE

Place = tuple[int, int]
Places = list[Place | None]
"""The x and y of each thermometer, or None for one that has not been placed."""

THERMOMETERS = {
    f"thermometer_{number}": color
    for number, color in enumerate((RED, GREEN, ORANGE, BLUE), start=1)
}
"""The stat of each thermometer, and the colour of its ring and of its line."""
LEDGER = {"from_heaters": RED, "from_reactions": ORANGE, "from_tools": GREEN, "from_room": BLUE}
"""The stat of each account, in the engine's order, and the colour of its line."""

_MICROJOULES_PER_UNIT = 10**6 // UNITS_PER_JOULE
_RING_RADIUS = 3
_PLACE = re.compile(r"\(?\s*(\d{1,9})\s*,\s*(\d{1,9})\s*\)?")


def readings_of(
    sandbox: Sandbox, materials: Materials, counts: list[int], places: Places
) -> dict[str, int | float]:
    """The stats that are not counts of materials. An unplaced thermometer reads the room."""
    readings: dict[str, int | float] = {"sparks": sandbox.count_sparks(counts)}
    amounts = [sandbox.energy(counts), *sandbox.ledger()]
    for name, units in zip(("energy", *LEDGER), amounts, strict=True):
        readings[name] = units * _MICROJOULES_PER_UNIT
    room = sandbox.room_temperature
    for name, place in zip(THERMOMETERS, places, strict=True):
        readings[name] = _reading_at(sandbox, materials, place) if place else room
    return readings


def _reading_at(sandbox: Sandbox, materials: Materials, place: Place) -> float:
    """What a thermometer reads. Rising heat makes one cell of a fluid flicker, so it takes two."""
    x, y = place
    above = (x, max(y - 1, 0))
    material = sandbox.inspect(*place)["material"]
    is_fluid = materials.kinds[material].phase in ("liquid", "gas")
    if is_fluid and sandbox.inspect(*above)["material"] == material:
        return round((temperature_at(sandbox, place) + temperature_at(sandbox, above)) / 2, 4)
    return temperature_at(sandbox, place)


def temperature_at(sandbox: Sandbox, place: Place) -> float:
    x, y = place
    return round(sandbox.temperatures(np.array([y]), np.array([x])).item(), 4)


def parse_places(text: str, size: tuple[int, int]) -> list[Place]:
    """The places in text such as `30,40; 30,10`, which must lie within a grid of this size."""
    width, height = size
    places = []
    for part in filter(None, map(str.strip, text.split(";"))):
        match = _PLACE.fullmatch(part)
        if not match:
            raise SettingError(
                f"thermometers {quote(text)}: each is an x and a y, with ; between them, "
                "like '30,40;30,10'"
            )
        x, y = int(match[1]), int(match[2])
        if x >= width or y >= height:
            raise SettingError(f"the thermometer at {x},{y} is outside the {width}x{height} grid")
        places.append((x, y))
    if len(places) > limits.THERMOMETERS:
        raise SettingError(
            f"there are {len(places)} thermometers, and the limit is {limits.THERMOMETERS}; "
            "in Python, world.temperature has every cell's"
        )
    return places


def with_spares(places: Sequence[Place]) -> Places:
    return [*places, *[None] * (limits.THERMOMETERS - len(places))]


def places_in(snapshot: Snapshot, bounds: Bounds) -> Places:
    places: Places = snapshot.value("thermometers", Places)
    are_inside = all(bounds.contains(Bounds(*place, 1, 1)) for place in places if place)
    if len(places) != limits.THERMOMETERS or not are_inside:
        raise snapshot.damaged("its thermometers are not in its grid")
    return places


def after_stroke(places: Places, start: Place, end: Place) -> Places:
    """The places after a stroke, which drags the thermometer at its start, or else places one."""
    touched = [number for number, place in enumerate(places) if place and _is_on(place, *start)]
    unplaced = [number for number, place in enumerate(places) if place is None]
    if not touched and not unplaced:
        raise SettingError(f"all {len(places)} thermometers are in use; drag one, or erase one")
    # Of several, it is the one that the last stroke brought here.
    chosen = places.index(start) if start in places else (touched or unplaced)[0]
    return [end if number == chosen else place for number, place in enumerate(places)]


def _is_on(place: Place, x: int, y: int) -> bool:
    return max(abs(place[0] - x), abs(place[1] - y)) < _RING_RADIUS


def after_erasing(places: Places, xs: Indices, ys: Indices) -> Places:
    def is_erased(place: Place) -> bool:
        return bool(((xs == place[0]) & (ys == place[1])).any())

    return [None if place and is_erased(place) else place for place in places]


def draw_rings(picture: Picture, shown: Selection, places: Places) -> None:
    """Draw a ring around each thermometer, in a picture that has a pixel for each shown cell."""
    ys, xs = shown[0].ravel(), shown[1]
    for place, color in zip(places, THERMOMETERS.values(), strict=True):
        if place is None:
            continue
        rows = np.flatnonzero(abs(ys - place[1]) <= _RING_RADIUS)[:, None]
        columns = np.flatnonzero(abs(xs - place[0]) <= _RING_RADIUS)
        radii = np.hypot(ys[rows] - place[1], xs[columns] - place[0]).round()
        patch = picture[rows, columns]
        patch[radii == _RING_RADIUS - 1] = getrgb("white")
        patch[radii == _RING_RADIUS] = getrgb(color)
        picture[rows, columns] = patch
