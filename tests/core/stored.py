"""The stored snapshots, in `tests/data/snapshots/`, with a folder for each format version.

Beside NAME.npz, NAME.json has the world as it was saved, and NAME.later.json has it some hundreds
of steps on. A released folder is never made again. After raising the format version, run
`python -m tests.core.stored` to fill the new one; it writes only the files that are missing.
"""

import json
from pathlib import Path

import gridarium as ga
from tests.helpers import ROOT, Rain

STORED = ROOT / "tests" / "data" / "snapshots"
STEPS_LATER = 300

_SLIME = """
[materials.slime]
color = "#7fdc4a"
phase = "liquid"
density = 1200
"""

_WOLF = """
[species.wolf]
eats = ["fox", "grass"]
pairs = 3
arrives = 20
meal = 6
youth = 30
"""

_FADING = """@RULE Fading
@TABLE
n_states:3
neighborhood:vonNeumann
symmetries:permute
var a={0,1,2}
var b={a}
var c={a}
var d={a}
0,1,0,0,a,1
1,a,b,c,d,2
2,a,b,c,d,0
"""


def load(path):
    return ga.load(path, world=Rain if path.stem == "own" else None)


def described(world):
    """A world's summary, its place and every one of its cells, as JSON holds them."""
    rows = ["".join(chr(ord("0") + cell) for cell in row) for row in world.cells.tolist()]
    return {"summary": world.summary(), "bounds": list(world.bounds), "cells": rows}


def _worlds():
    Path("slime.toml").write_text(_SLIME)
    slimy = ga.Sand("volcano", size=(48, 32), seed=5, materials="slime.toml")
    Path("slime.toml").unlink()
    slimy.paint("slime", 8, 4, radius=3)
    Path("Fading.rule").write_text(_FADING)
    fading = ga.Life(size=(20, 12), seed=1, density=0.2, rules="Fading.rule")
    Path("Fading.rule").unlink()
    everything = ga.Sand("empty", size=(60, 40), seed=2)
    for place, material in enumerate(everything.materials[1:]):
        everything.paint(material, 3 + 6 * (place % 10), 5 + 12 * (place // 10), radius=3)
    # By the step at which it is saved, it has heat, sparks and wind.
    heated = ga.Sand("circuit", size=(60, 40), seed=3, room_temperature=5)
    heated.paint("fan_up", 30, 30)
    Path("wolf.toml").write_text(_WOLF)
    settings = {"size": 40, "pairs": 90, "fox_pairs": 3, "seasons": 0.2, "fox_health": 2}
    ecosystem = ga.Rabbits("reserve", species="wolf.toml", inherit="speed", **settings)
    Path("wolf.toml").unlink()
    return {
        "life": ga.Life(size=(70, 12), seed=1, density=0.35, rule="HighLife"),
        "life-open": ga.Life("r-pentomino", seed=1),
        "life-states": ga.Life(size=(30, 20), seed=1, density=0.4, rule="345/2/4", edges="klein"),
        "life-states-open": ga.Life("langtons-ant", seed=1),
        "life-tube": ga.Life("r-pentomino", size=9, seed=1, rule="LifeHistory", edges="tube"),
        "life-rule-file": fading,
        "own": Rain(size=(12, 8), seed=1, chance=0.3),
        "rabbits": ga.Rabbits(size=(24, 16), seed=1, pairs=9, foxes=True),
        "rabbits-lesson": ga.Rabbits("foxes", size=(40, 30), seed=1, fox_return=True),
        "rabbits-species": ecosystem,
        "sand": slimy,
        "sand-classic": ga.Sand(classic=True, size=(70, 40), seed=1),
        "sand-every-material": everything,
        "sand-heat": heated,
        "wfc": ga.Wfc("pipes", size=(12, 8), seed=5),
        "wfc-picture": ga.Wfc("islands", size=(48, 40), seed=5),
    }


def _write_missing(folder):
    folder.mkdir(exist_ok=True)
    for name, world in _worlds().items():
        path = folder / f"{name}.npz"
        if not path.exists():
            world.step(12)
            world.save(path)
            path.with_suffix(".json").write_text(json.dumps(described(world), indent=1) + "\n")
        if not path.with_suffix(".later.json").exists():
            later = load(path)
            later.step(STEPS_LATER)
            text = json.dumps(described(later), indent=1)
            path.with_suffix(".later.json").write_text(text + "\n")


if __name__ == "__main__":
    from gridarium.core.snapshots.layout import FORMAT_VERSION

    _write_missing(STORED / f"v{FORMAT_VERSION}")
