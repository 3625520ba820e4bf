"""Rabbits beside release 0.1.0, and Mesa's wolf-sheep example: `pip install mesa==3.3.1 networkx`.

Mesa's rules differ, so the measure is animal updates a second: each living animal, each turn.
"""

from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np

import gridarium as ga
from benchmarks.measure import Row, medians, peak_megabytes, seconds, stepping
from benchmarks.releases import ROOT, first_and_current, seconds_reported

FULL = 0.35  # Pairs per cell on a meadow that has filled.

# This prints the least seconds of a few runs of a lesson that has filled its field.
LESSON = """
import time, gridarium as ga
world = ga.Rabbits("{lesson}")
world.step(500)
times = []
for _ in range(5):
    twin = world.copy()
    began = time.perf_counter()
    twin.step(500)
    times.append(time.perf_counter() - began)
print(min(times))
"""


def three_species(side: int = 100) -> ga.World:
    """Rabbits, foxes and wolves with heredity, among lakes, fences, burrows and poor soil."""
    ys, xs = np.ogrid[:100, :100]
    terrain = np.zeros((100, 100), np.uint8)
    terrain[np.hypot(xs - 30, ys - 60) < 12] = 1
    terrain[:60, 70] = 2
    terrain[5::25, 5::25] = 3
    terrain[86:] = 4
    tiles = side // 100
    return ga.Rabbits(
        species=Path(__file__).with_name("three_species.toml"),
        terrain=np.tile(terrain, (tiles, tiles)),
        pairs=1500 * tiles**2,
        fox_pairs=100 * tiles**2,
        wolf_pairs=40 * tiles**2,
        seed=1,
    )


def animals_in(stats: dict) -> int:
    return int(sum(np.sum(stats.get(plural, 0)) for plural in ("rabbits", "foxes", "wolves")))


def updates_per_second(world: ga.World, turns: int) -> Callable[[], float]:
    updates = animals_in(ga.record(world.copy(), turns - 1))
    timed = stepping(world, turns)
    return lambda: updates / timed()


def after(turns: int, world: ga.World) -> ga.World:
    world.step(turns)
    return world


def mesa_updates_per_second(animals: int) -> float:
    from mesa.examples.advanced.wolf_sheep.model import Sheep, Wolf, WolfSheep
    from mesa.experimental.devs import ABMSimulator

    simulator = ABMSimulator()
    counts = {"initial_sheep": animals * 3 // 4, "initial_wolves": animals // 4}
    model = WolfSheep(width=100, height=100, seed=1, simulator=simulator, **counts)
    updates, spent = 0, 0.0
    for _ in range(5):  # Few, because its population soon falls far below ours.
        updates += len(model.agents_by_type[Sheep]) + len(model.agents_by_type[Wolf])
        spent += seconds(lambda: simulator.run_for(1))
    return updates / spent


def against_mesa(what: str, world: ga.World, turns: int, target: str) -> Row:
    animals = animals_in(world.stats())
    what = f"{what}, 100 x 100, {animals:,} animals"
    if not find_spec("mesa"):
        return what, "skipped: install `mesa` and `networkx`", ""
    theirs_timed = partial(mesa_updates_per_second, animals)
    ours, theirs = medians(updates_per_second(world, turns), theirs_timed)
    return what, f"{ours / 1e6:.1f} million updates/s, {ours / theirs:.0f}x Mesa's", target


def against_the_first_release() -> Iterator[Row]:
    sources = first_and_current()
    for lesson in ("meadow", "foxes"):
        program = LESSON.format(lesson=lesson)
        before, now = medians(*(partial(seconds_reported, program, each) for each in sources))
        yield f"`{lesson}`, against release 0.1.0", f"{now / before:.2f}x its time", "1.15x"


def bytes_a_cell(world: str) -> float:
    """How much more memory a run takes at its peak for each cell more. `world` has a {side}."""
    program = (
        f"import sys; sys.path.insert(0, {str(ROOT)!r})\n"
        "import gridarium as ga; from benchmarks.rabbits import three_species\n"
        f"world = {world}; world.step(35); world.stats()"
    )
    peak_megabytes(program.format(side=100))  # Compiling takes memory of its own.
    small, large = (peak_megabytes(program.format(side=side)) for side in (1500, 2500))
    return (large - small) * 1e6 / (2500**2 - 1500**2)


def rows() -> Iterator[Row]:
    for lesson in ("meadow", "foxes"):
        yield against_mesa(f"`{lesson}`", after(500, ga.Rabbits(lesson)), 500, "250x")
    what = "Three species with terrain and heredity"
    yield against_mesa(what, after(20, three_species()), 100, "200x")
    yield from against_the_first_release()

    small, large = medians(
        updates_per_second(after(500, ga.Rabbits("meadow")), 500),
        updates_per_second(after(60, ga.Rabbits(size=1000, pairs=int(FULL * 1000**2), seed=1)), 10),
    )
    yield "A full 1000 x 1000 meadow", f"{large / small:.2f}x our rate at 100 x 100", "0.5x"

    two = "ga.Rabbits(size={side}, pairs={side}**2 // 3, fox_pairs={side}**2 // 100, seed=1)"
    for what, world in (("rabbits and foxes", two), ("three species", "three_species({side})")):
        yield f"Peak memory for each cell, with {what}", f"{bytes_a_cell(world):.0f} bytes", "64"
