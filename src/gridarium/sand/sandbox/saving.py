"""What a snapshot holds of a grid, besides the ids of its cells, and the checks on reading that."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from gridarium.core.snapshots.reading import Snapshot
from gridarium.sand.materials.table import FASTEST_WIND
from gridarium.sand.sandbox import cell as bits
from gridarium.sand.sandbox.grid import ACCOUNTS, PRESSURE, RIGHTWARDS, Grid, as_rows
from gridarium.sand.sandbox.heat.cells import MOST_HEAT
from gridarium.sand.sandbox.rules import WIRE, Rules
from gridarium.sand.sandbox.sparks import LIVE
from gridarium.sand.sandbox.wind import HIGHEST_PRESSURE

_Balance = Annotated[int, Field(gt=-(2**62), lt=2**62)]
_Ledger = Annotated[list[_Balance], Field(min_length=ACCOUNTS, max_length=ACCOUNTS)]


def state_of(grid: Grid, rules: Rules) -> dict[str, Any]:
    cells = as_rows(grid, grid.cells)
    state = {
        "shades": ((cells & bits.SHADE) >> bits.SHADE_SHIFT).astype(np.uint8),
        "motion": ((cells & bits.MOTION) >> bits.SPEED_SHIFT).astype(np.uint8),
        "ledger": grid.warmth.ledger.sum(axis=1).tolist(),
    }
    if rules.thermal.is_on:
        state["heat"] = as_rows(grid, grid.warmth.heat)
    if grid.wind.is_stirred.any():
        state["wind"] = grid.wind.field
    return state


def restore(grid: Grid, rules: Rules, snapshot: Snapshot) -> None:
    """Check and take on what `state_of` gave, in a grid just filled from the saved ids."""
    cells = as_rows(grid, grid.cells)
    shades = snapshot.array("shades", cells.shape, np.uint8)
    motion = snapshot.array("motion", cells.shape, np.uint8)
    _check_cells(cells, rules, snapshot, shades, motion)
    cells &= ~np.uint32(bits.SHADE | bits.MOTION)
    cells |= shades.astype(np.uint32) << bits.SHADE_SHIFT
    cells |= motion.astype(np.uint32) << bits.SPEED_SHIFT

    grid.warmth.ledger[:, 0] = snapshot.value("ledger", _Ledger)
    if rules.thermal.is_on:
        _restore_heat(grid, rules, snapshot)
    if snapshot.has("wind"):
        _restore_wind(grid, snapshot)


def _check_cells(
    cells: NDArray[np.uint32],
    rules: Rules,
    snapshot: Snapshot,
    shades: NDArray[np.uint8],
    motion: NDArray[np.uint8],
) -> None:
    """Refuse any shade, motion or memory that no run could have given these cells."""
    falls = (cells & bits.FALLS) != 0
    has_no_drift = motion < bits.SPEED_CODES
    rises_unthrown = falls & has_no_drift & (motion > bits.TOP_SPEED)
    if shades.max() >= bits.SHADES or rises_unthrown.any():
        raise snapshot.damaged("some of its shades or speeds are out of range")

    # In a cell that does not fall, the bits of a motion are a source's memory or a wire's charge.
    remembers = ~falls & (motion != 0)
    materials = cells[remembers] & bits.MATERIAL
    memories = motion[remembers]
    is_a_copy = (rules.traits["copies"][materials] > 0) & (memories < len(rules.decays))
    is_a_charge = (rules.traits["electric"][materials] == WIRE) & (memories <= LIVE)
    if not (is_a_copy | is_a_charge).all():
        raise snapshot.damaged("some of its cells copy or carry what they cannot")


def _restore_heat(grid: Grid, rules: Rules, snapshot: Snapshot) -> None:
    cells = as_rows(grid, grid.cells)
    heat = snapshot.array("heat", cells.shape, np.int32)
    is_air = (cells & bits.MATERIAL) == bits.AIR
    is_air_warm = rules.thermal.traits[bits.AIR]["is_held"] and heat[is_air].any()
    if is_air_warm or heat.min() < -MOST_HEAT or heat.max() > MOST_HEAT:
        raise snapshot.damaged("some of its cells have more or less heat than they can")
    as_rows(grid, grid.warmth.heat)[:] = heat


def _restore_wind(grid: Grid, snapshot: Snapshot) -> None:
    field = snapshot.array("wind", grid.wind.field.shape, np.float32)
    has_sound_pressures = (abs(field[PRESSURE]) <= HIGHEST_PRESSURE).all()
    has_sound_flows = (abs(field[RIGHTWARDS:]) <= FASTEST_WIND).all()
    if not (has_sound_pressures and has_sound_flows):
        raise snapshot.damaged("its wind is out of range")
    grid.wind.field[:, 1:-1, 1:-1] = field[:, 1:-1, 1:-1]  # The frame is always calm.
    grid.wind.is_stirred[:] = grid.wind.field.any(axis=(0, 2))
