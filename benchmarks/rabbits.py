"""Rabbits beside the wolf-sheep example of Mesa: `pip install mesa==3.3.1 networkx`.

The rules differ, so the measure is animal updates a second: each living animal, each turn.
"""

from collections.abc import Callable, Iterator
from importlib.util import find_spec

import gridarium as ga
from benchmarks.measure import Row, medians, peak_megabytes, seconds, stepping

FULL = 0.35  # Pairs per cell on a meadow that has filled.


def updates_per_second(world: ga.World, turns: int) -> Callable[[], float]:
    columns = ga.record(world.copy(), turns - 1)
    updates = int(columns["rabbits"].sum() + columns["foxes"].sum())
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


def against_mesa(lesson: str) -> Iterator[Row]:
    world = after(500, ga.Rabbits(lesson))
    animals = world.stats()["rabbits"] + world.stats()["foxes"]
    what = f"`{lesson}` at 100 x 100, {animals:,} animals"
    if not find_spec("mesa"):
        yield what, "skipped: install `mesa` and `networkx`", ""
        return
    ours, theirs = medians(updates_per_second(world, 500), lambda: mesa_updates_per_second(animals))
    yield what, f"{ours / 1e6:.1f} million updates/s, {ours / theirs:.0f}x Mesa's", "250x"


def rows() -> Iterator[Row]:
    yield from against_mesa("meadow")
    yield from against_mesa("foxes")

    small, large = medians(
        updates_per_second(after(500, ga.Rabbits("meadow")), 500),
        updates_per_second(after(60, ga.Rabbits(size=1000, pairs=int(FULL * 1000**2), seed=1)), 10),
    )
    yield "A full 1000 x 1000 meadow", f"{large / small:.2f}x our rate at 100 x 100", "0.5x"

    program = (
        "import gridarium as ga; w = ga.Rabbits(size={0}, foxes=True)\n"
        "for y in range({0}): w.paint('foxes' if y % 9 else 'rabbits', 0, y, to=({0}, y))\n"
        "w.step(3); w.stats()"
    )
    peak_megabytes(program.format(10))  # Compiling takes memory of its own.
    growth = peak_megabytes(program.format(2000)) - peak_megabytes(program.format(1000))
    yield "Peak memory for each further cell", f"{growth / 3:.0f} bytes", "32 bytes"
