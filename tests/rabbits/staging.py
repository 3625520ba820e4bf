"""Helpers that set up small ecosystems for tests."""

import json
import random
from pathlib import Path

import numpy as np

import gridarium as ga

LETTERS_OF_GROUND = ".~#o,"
"""In a map: meadow, water, fence, burrow and poor soil."""


def land(*rows):
    return np.array([[LETTERS_OF_GROUND.index(letter) for letter in row] for row in rows])


def with_species(text, lesson=None, **settings):
    Path("mine.toml").write_text(text)
    return ga.Rabbits(lesson, species="mine.toml", **{"seed": 1} | settings)


def places_of(world, species):
    animals = world.animals()
    is_wanted = animals["species"] == species
    return set(zip(animals["x"][is_wanted].tolist(), animals["y"][is_wanted].tolist(), strict=True))


def random_settings(seed):
    """Random species, terrain and weather on a small field. The species go in a file."""
    rng = random.Random(seed)
    names = ["rabbit", "fox", *["vole", "wolf", "boar", "stoat"][: rng.randint(1, 4)]]
    lines = []
    for name in names:
        keys = _random_species(rng, name, names)
        lines += [f"species.{name}.{key} = {json.dumps(value)}" for key, value in keys.items()]
    Path("random.toml").write_text("\n".join(lines))

    width, height = rng.randint(10, 13), rng.randint(10, 12)
    terrain = np.random.default_rng(seed).choice(
        5, (height, width), p=[0.72, 0.04, 0.08, 0.06, 0.1]
    )
    terrain[:, : rng.choice([0, 7])] = 0
    return {
        "species": "random.toml",
        "terrain": terrain,
        "edges": rng.choice(["closed", "wrap"]),
        "seasons": rng.choice([0, 0.8]),
        "year_length": 7,
        "grass_max": rng.choice([2, 4]),
        "crumbs_heal": rng.random() < 0.3,
    }


def _random_species(rng, name, names):
    others = [other for other in names if other != name]
    grazes = name in ("rabbit", "vole", "boar")
    hunts = name not in ("rabbit", "vole")
    prey = rng.sample(others, rng.randint(1, 2)) if hunts else []
    keys = {
        "eats": ["grass"] * grazes + prey,
        "pairs": rng.randint(2, 4) if hunts else rng.randint(6, 12),
        "youth": rng.randint(0, 3),
        "fertile": rng.randint(2, 8),
        "old": rng.randint(0, 3),
        "health": rng.randint(2, 5),
        "sight": rng.randint(0, 3),
        "speed": rng.randint(1, 3),
        "litter_gap": rng.randint(1, 3),
        "litter_pairs": rng.randint(1, 2),
        "litter_range": rng.randint(1, 2),
    }
    if grazes:
        keys["meal"] = rng.choice([0.5, 1, 1.5])
    if rng.random() < 0.2:
        keys["flees"] = rng.sample(others, 1)
    if rng.random() < 0.2:
        keys["burrows"] = hunts
    for trait in ("speed", "sight", "youth"):
        if rng.random() < 0.3:
            keys |= {f"inherits.{trait}.mutation": 0.5, f"inherits.{trait}.cost": 0.3}
            keys[f"inherits.{trait}.highest"] = 4
    return keys
