"""Sand's brushes: one for each material, in groups that follow from its data, and a few others."""

from gridarium.core.parts import Tool
from gridarium.sand.materials.reading import read_materials
from gridarium.sand.materials.table import AIR_NAME, ERASE, Material, Materials, unused_name

WARM, COOL, THERMOMETER, SPARK = "warm", "cool", "thermometer", "spark"
JOULES_PER_DAB = 20

_OTHER_TOOLS = {
    WARM: Tool("Warm", (255, 128, 64), "Adds heat to what it touches.", repeats=True),
    COOL: Tool("Cool", (120, 200, 255), "Takes heat from what it touches.", repeats=True),
    THERMOMETER: Tool("Thermometer", (245, 245, 245), "Click to place one, and drag to move it."),
    SPARK: Tool("Spark", (255, 250, 170), "Starts a spark in metal."),
}
_GROUP_OF_PHASE = {"powder": "Powders", "liquid": "Liquids", "gas": "Gases", "solid": "Solids"}
_DEVICE_GROUP = "Devices"
_LOOSE_PHASES = {"powder", "liquid", "gas"}
_CLASSIC_ABOUT = {
    "sand": "Falls straight down if it can, or else to the left or the right.",
    "water": "Stays put, and blocks the sand.",
}


def tools_of(materials: Materials, is_classic: bool) -> dict[str, Tool]:
    """The tools by name, in the order of the materials' ids, and then the others."""
    drains = _drains(materials)
    tools = {}
    for name, kind in materials.kinds.items():
        if name == AIR_NAME:
            continue
        if is_classic:
            about, group = _CLASSIC_ABOUT[name], ""
        else:
            about = _about(name, materials)
            group = _DEVICE_GROUP if name in drains else _group_of(kind)
        label = name.replace("_", " ").capitalize()
        tools[name] = Tool(label, kind.color, about, repeats=True, group=group)
    air = materials.kinds[AIR_NAME]
    tools[ERASE] = Tool("Erase", air.color, "Turns anything to air.", repeats=True)
    if not is_classic:
        tools |= {unused_name(name, materials.kinds): tool for name, tool in _OTHER_TOOLS.items()}
    return tools


def job_of(tool: str, materials: Materials) -> str | None:
    """What a tool that paints no material does, such as `WARM`, whatever its name is here."""
    jobs = {unused_name(name, materials.kinds): name for name in _OTHER_TOOLS}
    return jobs.get(tool)


def _group_of(kind: Material) -> str:
    is_electric = kind.spark_heat or kind.electric == "battery"
    is_device = is_electric or kind.copies or kind.power or any(kind.blows)
    return _DEVICE_GROUP if is_device else _GROUP_OF_PHASE[kind.phase]


def _drains(materials: Materials) -> set[str]:
    """The materials that turn powders, liquids and gases alike to air, and last themselves."""
    swallowed: dict[str, set[str]] = {}
    for pair, reaction in materials.reactions.items():
        outcome = dict(zip(pair, reaction.gives, strict=True))
        for one, other in (pair, pair[::-1]):
            if outcome[one] == one and outcome[other] == AIR_NAME:
                swallowed.setdefault(one, set()).add(materials.kinds[other].phase)
    return {name for name, phases in swallowed.items() if phases >= _LOOSE_PHASES}


def _about(name: str, materials: Materials) -> str:
    """A material's own words. If it has none, or they may be out of date, its data gives some."""
    kind = materials.kinds[name]
    built_in = read_materials(None).kinds.get(name, kind)
    moves_otherwise = (kind.phase, kind.density) != (built_in.phase, built_in.density)
    if kind.about and not (moves_otherwise and kind.about == built_in.about):
        return kind.about
    return _about_its_motion(kind, materials)


def _about_its_motion(kind: Material, materials: Materials) -> str:
    if kind.phase == "solid":
        return "Makes more of what first touches it." if kind.copies else "Stays put."
    medium = AIR_NAME if kind.phase == "gas" else "water"
    density_of_medium = materials.kinds[medium].density
    if kind.density == density_of_medium:
        return f"A {kind.phase}, as heavy as {medium}."
    weight = "heavier" if kind.density > density_of_medium else "lighter"
    return f"A {kind.phase}, {weight} than {medium}."
