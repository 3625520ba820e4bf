"""Sand beside the classic rule as a JavaScript loop, which needs `node`, and release 0.1.0."""

import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

import gridarium as ga
from benchmarks.measure import Row, medians, peak_megabytes, stepping, two_threads
from benchmarks.releases import first_and_current, seconds_reported

STEPS = 100
AIR, SAND, WATER = range(3)

# This prints the least seconds of a few runs. Each is a new world, which takes these settings.
SHOWER = """
import time, numpy as np, gridarium as ga
rng = np.random.default_rng(1)
cells = rng.choice(np.array([0, 0, 1, 2], np.uint8), (384, 612))
degrees = rng.uniform(5, 95, cells.shape)
times = []
for _ in range(6):
    world = ga.Sand(cells, seed=1, threads=1, {settings})
    began = time.perf_counter()
    world.step(100)
    times.append(time.perf_counter() - began)
print(min(times))
"""


def half_filled(side: int, *materials: int) -> np.ndarray:
    choices = np.array([*materials, *[AIR] * len(materials)], np.uint8)
    return np.random.default_rng(1).choice(choices, (side, side))


def node(cells: np.ndarray, steps: int) -> Callable[[], float]:
    """A contestant, which also checks that the loop and our classic mode agree."""
    ours = ga.Sand(cells, classic=True)
    ours.step(steps)

    def contestant() -> float:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "cells")
            file.write_bytes(cells.tobytes())
            script = Path(__file__).with_name("classic_sand.js")
            output = subprocess.check_output(
                ["node", script, file, f"{cells.shape[1]}", f"{steps}"]
            )
            assert file.read_bytes() == ours.cells.tobytes()
        return float(output)

    return contestant


def against_node(what: str, world: ga.World, peer: np.ndarray, steps: int, target: str) -> Row:
    ours, theirs = medians(stepping(world, steps), node(peer, steps), rounds=5)
    result = f"{steps / ours:,.0f} steps/s; the loop {steps / theirs:,.0f}; {theirs / ours:.1f}x"
    return what, result, target


def tap_over_lake(width: int, depth: int) -> ga.World:
    cells = np.zeros((depth + 200, width), np.uint8)
    cells[-depth:] = WATER
    world = ga.Sand(cells, seed=1, threads=1)
    world.paint("source", width // 2, 0, radius=1)
    world.paint("water", width // 2, 2, radius=1)
    world.step(200)
    return world


def cost_of_heat() -> Iterator[Row]:
    """The step of the first release, which had no heat, beside today's with heat on."""
    first, current = first_and_current()
    runs = [("", first), ("heat=True", current), ("temperature=degrees", current)]
    contestants = [
        partial(seconds_reported, SHOWER.format(settings=settings), source)
        for settings, source in runs
    ]
    before, at_room, flowing = medians(*contestants)
    for what, taken, target in (
        ("all at room temperature", at_room, "1.1x"),
        ("heat flowing everywhere", flowing, "2x"),
    ):
        result = f"{STEPS / taken:,.0f} steps/s; {taken / before:.2f}x the time of release 0.1.0"
        yield f"Sandbox, 612 x 384, {what}", result, target


def bytes_a_cell(settings: str) -> float:
    """How much more memory a run takes at its peak for each cell more."""
    program = "import gridarium as ga; ga.Sand('shower', size={side}, " + settings + ").step(3)"
    small, large = (peak_megabytes(program.format(side=side)) for side in (4096, 8192))
    return (large - small) * 1e6 / (8192**2 - 4096**2)


def rows() -> Iterator[Row]:
    mixed = ga.Sand(half_filled(1024, SAND, WATER), seed=1, threads=1)
    if shutil.which("node"):
        for what, materials in (("sand", [SAND]), ("sand and water", [SAND, WATER])):
            cells = half_filled(2048, *materials)
            what = f"Classic, 2048 x 2048, half {what}"
            yield against_node(what, ga.Sand(cells, classic=True), cells, STEPS, "40x")
        for steps in (STEPS // 2, 3 * STEPS):
            what = f"Sandbox, 1024 x 1024, half sand and water, the first {steps} steps"
            yield against_node(what, mixed, half_filled(1024, SAND), steps, "1.5x")
    large = ga.Sand(half_filled(2048, SAND, WATER), seed=1)
    yield two_threads("Sandbox, 2048 x 2048", large, STEPS // 2, "1.4x")

    yield from cost_of_heat()
    screen = ga.Sand("shower", size=(1920, 1080), heat=True, seed=1, threads=2)
    (taken,) = medians(stepping(screen, STEPS))
    yield "Sandbox, 1920 x 1080, heat on, two threads", f"{STEPS / taken:,.0f} steps/s", "60"

    still = mixed.copy()
    still.run_until_settled()
    busy, at_rest = medians(stepping(mixed, STEPS), stepping(still, STEPS))
    yield "A step at rest, against a busy one", f"{at_rest / busy:.2%}", "1%"

    pond, lake = medians(
        *(stepping(tap_over_lake(*size), 500) for size in ((256, 50), (4096, 800)))
    )
    result = f"{lake / 500 * 1e6:.0f} µs a step; {lake / pond:.1f}x its time over 256 x 50"
    yield "A tap over a lake of 4096 x 800", result, ""

    plain, heated = bytes_a_cell(""), bytes_a_cell("temperature=60")
    yield "Peak memory for each cell", f"{plain:.1f} bytes; with heat {heated:.1f}", "20"
