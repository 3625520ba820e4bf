"""Running the engine beside its twin, and comparing all that the two keep from step to step."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.testing import assert_array_equal, assert_equal

import gridarium as ga
from gridarium.sand.materials.reading import read_materials
from gridarium.sand.sandbox import cell as bits
from gridarium.sand.sandbox.grid import as_rows
from tests.reference.sand.remembering import check_once
from tests.reference.sand.sandbox import Sandbox
from tests.reference.sand.wind import DOWN, RIGHT

ACCOUNTS = ["heaters", "reactions", "tools", "room"]
NOT_THROWN = -4
"""What the engine's drift reads as, for a cell that has none."""


class Step(NamedTuple):
    """What the engine did in one step."""

    state: dict
    moves: int
    has_levelled: bool
    is_settled: bool


def run_both(cells, steps, seed, *, degrees=None, threads=1, heat=False, **settings):
    """Check the engine against the twin at every step, and return the twin's events."""
    world = ga.Sand(cells, seed=seed, heat=heat, **settings)
    world.threads = threads
    if degrees is not None:
        world.temperature = degrees
    run = [take_step(world) for _ in range(steps)]
    materials = read_materials(world.settings.materials)
    check = partial(check_against_the_twin, run, cells, degrees, materials, world.settings)
    return check_once(check, inputs=(run, cells, degrees, repr(materials), repr(world.settings)))


def take_step(world):
    world.step()
    state = {part: np.array(values) for part, values in state_of_engine(world).items()}
    has_levelled = world._engine._steps_unlevelled == 0
    return Step(state, world.stats()["moving"], has_levelled, world.settled)


def check_against_the_twin(run, cells, degrees, materials, settings):
    twin = Sandbox(cells, materials, settings)
    if degrees is not None:
        twin.set_temperatures(np.broadcast_to(degrees, cells.shape))

    events = twin.grid.events
    for number, step in enumerate(run, start=1):
        moves = twin.step(levels=step.has_levelled)
        expected = state_of_twin(twin.grid)
        for part, actual in step.state.items():
            assert_array_equal(actual, expected[part], f"{part} at step {number}")
        assert_equal(step.moves, moves, f"moves at step {number}")
        events["putting off levelling"] += not step.has_levelled
        events["rest"] += step.is_settled
    return events


def state_of_engine(world):
    grid = world._engine.grid
    cells = as_rows(grid, grid.cells).astype(np.int64)
    is_solid = (cells & bits.PHASE) == bits.SOLID
    code = (cells & bits.SPEED) >> bits.SPEED_SHIFT
    speed = np.where(code <= bits.TOP_SPEED, code, code - bits.SPEED_CODES)
    drift = ((cells & bits.DRIFT) >> bits.DRIFT_SHIFT) + NOT_THROWN
    state = {
        "materials": world.cells,
        "speed": np.where(is_solid, 0, speed),
        "drift": np.where(is_solid, NOT_THROWN, drift),
        "memory": np.where(is_solid, (cells & bits.MEMORY) >> bits.MEMORY_SHIFT, 0),
        "wind": grid.wind.field,
        "ledger": world._engine.ledger(),
    }
    if world.settings.heat:
        state["heat"] = as_rows(grid, grid.warmth.heat)
    return state


def state_of_twin(grid):
    def rows_of(values):
        return np.reshape(values, (grid.height, grid.width))

    ids = grid.materials.ids
    cells = grid.values()
    return {
        "materials": rows_of([ids[cell.name] for cell in cells]),
        "speed": rows_of([cell.speed for cell in cells]),
        "drift": rows_of([cell.drift if cell.is_thrown else NOT_THROWN for cell in cells]),
        "memory": rows_of([ids[cell.memory] if cell.memory else cell.charge for cell in cells]),
        "wind": field_of(grid.wind),
        "ledger": [grid.ledger[account] for account in ACCOUNTS],
        "heat": rows_of([cell.heat for cell in cells]),
    }


def field_of(wind):
    """The twin's wind as the engine lays it out, with a frame of calm blocks."""
    field = np.zeros((3, wind.rows + 2, wind.columns + 2))
    for layer, values in enumerate([wind.pressure, wind.flows[RIGHT], wind.flows[DOWN]]):
        for (column, row), value in values.items():
            field[layer, row + 1, column + 1] = value
    return field
