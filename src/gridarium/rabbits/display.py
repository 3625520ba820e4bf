"""How Rabbits likes to be shown: its words, its readout, its charts and its tools."""

import colorsys
from dataclasses import replace

from gridarium.core.parts import BLUE, GRAY, GREEN, ORANGE, Chart, Color, Display, Tool
from gridarium.rabbits.pictures import palette
from gridarium.rabbits.settings import RabbitsSettings
from gridarium.rabbits.species.numbers import numbers_of, setting_for, with_settings
from gridarium.rabbits.species.table import FOX, RABBIT, Kind, Table, inherited_traits

SOW, MOW, ERASE = "sow", "mow", "erase"

PLAIN = Display(
    about="Each turn the grass grows and the rabbits eat it. A grown couple on grass bears a "
    "new pair in an empty tile nearby. On bare ground rabbits weaken and move on. Foxes eat "
    "rabbits, and starve without them. Zoom in to see the animals: the young are small, males "
    "have blue ears and females pink.",
    readout=("turn", "pairs", "rabbits", "foxes"),
    clock="turn",
    rate=15,
    detail=400,
    least_detail=2,
)
_OTHER_TOOLS = {
    SOW: Tool("Sow", palette.GRASS, "Grows the grass to its full height."),
    MOW: Tool("Mow", palette.EARTH, "Cuts the grass to bare earth."),
    ERASE: Tool("Erase", palette.BLACK, "Takes the animals away, and leaves the grass."),
}
_LAND_TOOLS = {
    "meadow": Tool("Meadow", palette.THIN_GRASS, "Turns any ground back into meadow."),
    "water": Tool("Water", palette.WATER, "No animal can cross it, and nothing grows in it."),
    "fence": Tool("Fence", palette.FENCE, "No animal can cross it, or see through it."),
    "burrow": Tool("Burrow", palette.BURROW, "Prey can hide in it and pass, and hunters cannot."),
    "poor_soil": Tool("Poor soil", palette.POOR_SOIL, "Only a little grass grows on it."),
}
# The rabbits' white would not show on a chart.
_LINES_OF_THE_BUILT_IN = {palette.RABBIT_FUR: BLUE, palette.FOX_FUR: ORANGE}
_DARKEST_LINE, _LIGHTEST_LINE = 0.4, 0.62


def tools_of(table: Table) -> dict[str, Tool]:
    brushes = {}
    for kind in table.values():
        words = _in_words(kind.plural)
        about = f"Fills a tile with newborn {words}, up to two."
        brushes[kind.plural] = Tool(words.capitalize(), kind.color, about)
    land = {name: replace(tool, group="Land") for name, tool in _LAND_TOOLS.items()}
    return brushes | _OTHER_TOOLS | land


def display_of(settings: RabbitsSettings) -> Display:
    table = with_settings(settings._table, settings)
    expected = _expected_species(table, settings)
    lines = {kind.plural: _line_of(kind.color) for kind in table.values()}
    charts = [Chart("Population", lines, x="turn"), Chart("Grass", {"grass": GREEN}, x="turn")]
    hunters = [kind for kind in expected.values() if kind.prey]
    charts[1:1] = [_hunter_against_prey(kind, table[kind.prey[0]]) for kind in hunters]
    if settings.lesson == "food-chain":  # Its question is about the grass.
        charts.insert(0, charts.pop())
    readout = ["turn", "pairs"] if len(table) == 2 else ["turn"]
    readout += [kind.plural for kind in expected.values()]
    for name in reversed(inherited_traits(table)):
        series = {f"{name}_mean": BLUE, f"{name}_spread": GRAY}
        charts.insert(0, Chart(_in_words(name).capitalize(), series, x="turn"))

    about = PLAIN.about if len(table) == 2 else _about_the_food_web(expected)
    unused = _idle_settings(table, settings)
    return replace(PLAIN, about=about, readout=tuple(readout), charts=tuple(charts), unused=unused)


def _expected_species(table: Table, settings: RabbitsSettings) -> Table:
    """The species that the settings bring. Beside newcomers, rabbits and foxes may have no part."""
    is_absent = {RABBIT: settings.pairs == 0, FOX: not (settings.foxes or settings.fox_pairs)}
    return {
        name: kind for name, kind in table.items() if len(table) == 2 or not is_absent.get(name)
    }


def _hunter_against_prey(hunter: Kind, prey: Kind) -> Chart:
    title = _in_words(f"{hunter.plural} against {prey.plural}").capitalize()
    return Chart(title, {hunter.plural: _line_of(hunter.color)}, x=prey.plural)


def _about_the_food_web(table: Table) -> str:
    def plurals(names: list[str]) -> str:
        return " and ".join(table[name].plural if name in table else name for name in names)

    diets = [f"{kind.plural} eat {plurals(kind.eats)}.".capitalize() for kind in table.values()]
    return (
        f"Each turn the grass grows. {_in_words(' '.join(diets))} A grown couple that has food "
        "bears young in an empty tile nearby, and an animal that goes hungry weakens and dies. "
        "Zoom in to see them: the young are small, males have blue ears and females pink."
    )


def _idle_settings(table: Table, settings: RabbitsSettings) -> tuple[str, ...]:
    """The settings that would change nothing as things are."""
    idle = [] if settings.seasons else ["year_length"]
    if settings.fox_pairs == 0:
        idle += [setting_for(FOX, "arrives"), setting_for(FOX, "waits_for")]
    in_use = numbers_of(table)
    return (*idle, *(name for name in ("meal", "fox_hunger") if name not in in_use))


def _line_of(fur: Color) -> str:
    """A species' colour, made neither too light nor too dark for a line on a chart."""
    if fur in _LINES_OF_THE_BUILT_IN:
        return _LINES_OF_THE_BUILT_IN[fur]
    hue, lightness, saturation = colorsys.rgb_to_hls(*(channel / 255 for channel in fur))
    lightness = min(max(lightness, _DARKEST_LINE), _LIGHTEST_LINE)
    channels = colorsys.hls_to_rgb(hue, lightness, saturation)
    return f"#{bytes(round(255 * channel) for channel in channels).hex()}"


def _in_words(name: str) -> str:
    return name.replace("_", " ")
