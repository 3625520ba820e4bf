"""Sand's settings and the list of its built-in scenes."""

from gridarium.core import limits
from gridarium.core.files.kinds import Claim
from gridarium.core.files.source import PICTURE_EXTENSIONS, Source
from gridarium.core.limits import Allowance
from gridarium.core.parts import Preset
from gridarium.core.settings.model import SIZE_HELP, Settings, setting
from gridarium.core.settings.specs import Size

SCENE_SIZE = (300, 200)
"""The size of a built-in scene, unless the user gives one."""

USUAL_ROOM = 20

_HEAT = {"heat": True}

# `scenes/` draws each of these scenes.
PRESETS = {
    "cascade": Preset("Sand, water and oil pour down over ledges.", steps=600),
    "hourglass": Preset("Sand runs through a narrow neck.", steps=1500),
    "dam-break": Preset("A wall of water collapses and comes to rest.", steps=400),
    "u-tube": Preset("Water climbs the far arm until both are level.", steps=400),
    "siphon": Preset("Water climbs over the rim, while a diving bell stays dry.", steps=2500),
    "kettle": Preset("Ice warms, melts, warms again and boils.", _HEAT, steps=4000),
    "iced-drink": Preset("Ice cools a drink far more than cold water does.", _HEAT, steps=3000),
    "foundry": Preset("Metal melts in a furnace, and sets in a mould.", _HEAT, steps=2500),
    "water-cycle": Preset("A warm sea steams, and it rains on the hills.", _HEAT, steps=2500),
    "circuit": Preset("A battery works a heater, and lights a fuse.", _HEAT, steps=1200),
    "volcano": Preset("Lava runs through the woods, and boils the sea.", _HEAT, steps=1200),
    "forest-fire": Preset("The wind drives a fire from tree to tree.", _HEAT, steps=900),
    "quarry": Preset("A fuse leads to gunpowder, under a lake.", steps=600),
    "shower": Preset("Half the cells are sand or water, which fall and sort.", steps=600),
    "empty": Preset("Nothing but air, to draw in.", steps=0),
}


class SandSettings(Settings):
    """Falling sand, water, fire and much else."""

    argument = "scene"
    most_cells = limits.SAND_CELLS
    opens = dict.fromkeys(PICTURE_EXTENSIONS, "scene") | {".npy": "scene", ".toml": "materials"}
    kept_across_presets = ("classic", "materials", "thermal")

    scene: Source | None = setting(
        None,
        f"A picture, an .npy file of material ids, or a built-in name: {', '.join(PRESETS)}. "
        "If left out, cascade; for the classic rule, shower.",
    )
    size: Size | None = setting(
        None,
        f"{SIZE_HELP} A file stands in the middle of the floor. "
        "If left out: the file's own, or 300x200.",
    )
    classic: bool = setting(False, "The classic rule: only sand moves, and water is an obstacle.")
    materials: Source | None = setting(
        None, "A TOML file of materials and reactions, which add to or replace the built-in ones."
    )
    reactions: bool = setting(
        True, "Materials react, decay and are copied. Off, every count stays the same.", live=True
    )
    heat: bool | None = setting(
        None,
        "Cells have temperatures, and melt, boil and freeze by them. "
        "If left out, it is off until a temperature, a heater or a heat tool needs it.",
        live=True,
    )
    thermal: bool = setting(False, "Draw each cell in its temperature's colour.", cosmetic=True)
    temperature: float | Source | None = setting(
        None,
        "The temperature of everything at the start, in °C, or an .npy file of each cell's. "
        "If left out, each material has its own.",
        low=limits.COLDEST,
        high=limits.HOTTEST,
    )
    room_temperature: float = setting(
        USUAL_ROOM,
        "The temperature of the air, in °C.",
        low=limits.COLDEST,
        high=limits.HOTTEST,
        live=True,
    )
    air_conducts: bool = setting(
        False, "Air warms and cools as the rest does, so no heat is lost to the room.", live=True
    )
    thermometers: str | None = setting(
        None, f"The x and y of up to {limits.THERMOMETERS} thermometers, like '30,40;30,10'."
    )
    air_pressure: bool = setting(
        True, "Trapped air holds liquids back, and blasts and fans make wind.", live=True
    )

    @property
    def _speaks_of_heat(self) -> bool:
        """Whether a setting has been given that means nothing without heat."""
        is_given = self.temperature is not None or bool(self.thermometers) or self.air_conducts
        return is_given or self.room_temperature != USUAL_ROOM

    @classmethod
    def _claim_on(cls, file: Source, allowance: Allowance) -> Claim:
        from gridarium.sand.files.claiming import claim_on  # It needs NumPy, and --help does not.

        return claim_on(file, allowance)


def usual_scene(settings: SandSettings) -> str:
    """The scene to start from when the user names none."""
    return "shower" if settings.classic else "cascade"
