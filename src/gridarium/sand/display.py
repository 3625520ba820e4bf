"""How Sand likes to be shown: its words, its readout and its charts."""

from collections.abc import Mapping
from dataclasses import replace

from gridarium.core.parts import BLUE, MOST_CHARTED, Chart, Display
from gridarium.sand.instruments import LEDGER, THERMOMETERS, Places
from gridarium.sand.materials.table import Materials, unused_name
from gridarium.sand.settings import SandSettings

_SANDBOX = Display(
    about="Choose a material and draw; hold the button to pour. Powders pile up, liquids find "
    "their level and gases rise, the heavy below the light. Neighbours react, and heat flows: try "
    "lava on water, a heater under ice, seeds in a pond, or metal from a battery to a fuse.",
    readout=("step", "moving"),
    rate=60,
    tool="sand",
    brush=3,
)
_SETTINGS_OF_HEAT = ("temperature", "room_temperature", "air_conducts", "thermal")
# In the playground, thermometers are placed with their tool.
_WITH_HEAT = replace(_SANDBOX, unused=("thermometers",))
_WITHOUT_HEAT = replace(_SANDBOX, unused=("thermometers", *_SETTINGS_OF_HEAT))
_CLASSIC = replace(
    _SANDBOX,
    about="A grain of sand moves into the first free cell among below, below left and below "
    "right. Water does not move. Cells are visited from left to right, so the sand drifts.",
    unused=(*_WITHOUT_HEAT.unused, "heat", "air_pressure"),
)
_UNCHARTED = ("air", "wall", "source", "drain")


def display_of(materials: Materials, settings: SandSettings, thermometers: Places) -> Display:
    """The counts are charted in their materials' colours, after any thermometers."""
    lines = {
        name: f"#{bytes(kind.color).hex()}"
        for name, kind in materials.kinds.items()
        if name not in _UNCHARTED
    }
    charts = [Chart("Materials", lines), Chart("Moving", {"moving": BLUE})]
    if settings.classic or not settings.heat:
        return replace(_CLASSIC if settings.classic else _WITHOUT_HEAT, charts=tuple(charts))

    def as_stats(colors: Mapping[str, str]) -> dict[str, str]:
        return {unused_name(name, materials.kinds): color for name, color in colors.items()}

    placed = zip(THERMOMETERS.items(), thermometers, strict=True)
    temperatures = as_stats(dict(line for line, place in placed if place))
    if temperatures:
        # A heating curve is slow, and means little without its start.
        charts.insert(0, Chart("Temperature, °C", temperatures, recent=MOST_CHARTED))
    charts.append(Chart("Heat gained, µJ", as_stats(LEDGER)))
    return replace(_WITH_HEAT, charts=tuple(charts), readout=(*_SANDBOX.readout, *temperatures))
