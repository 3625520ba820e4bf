"""Sand beside the classic rule as a plain JavaScript loop, which needs `node`."""

import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

import gridarium as ga
from benchmarks.measure import Row, medians, peak_megabytes, stepping, two_threads

STEPS = 100
AIR, SAND, WATER = range(3)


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

    still = mixed.copy()
    still.run_until_settled()
    busy, at_rest = medians(stepping(mixed, STEPS), stepping(still, STEPS))
    yield "A step at rest, against a busy one", f"{at_rest / busy:.2%}", "1%"

    pond, lake = medians(
        *(stepping(tap_over_lake(*size), 500) for size in ((256, 50), (4096, 800)))
    )
    result = f"{lake / 500 * 1e6:.0f} µs a step; {lake / pond:.1f}x its time over 256 x 50"
    yield "A tap over a lake of 4096 x 800", result, ""

    megabytes = peak_megabytes("import gridarium as ga; ga.Sand('shower', size=8192).step(3)")
    yield "8192 x 8192, peak memory", f"{megabytes:.0f} MB", ""
