"""Restoring a solver from a snapshot, which may be damaged.

The search kernel checks no bounds, so every number that it would use as an index is checked here.
"""

import numpy as np

from gridarium.core.native.bits import Word
from gridarium.core.snapshots.reading import Snapshot
from gridarium.wfc.settings import Order
from gridarium.wfc.solver.reviews import Count, Review
from gridarium.wfc.solver.solver import SearchState, Solver
from gridarium.wfc.solver.wave import CHOICE_COLUMNS, CHOICE_MARK, TALLY_FIELDS


def restore_solver(solver: Solver, snapshot: Snapshot) -> None:
    """Put a solver that has just begun into the state that a snapshot holds."""
    cells, words = solver.options.shape
    tally = _read_tally(solver, snapshot)
    state = SearchState(
        options=snapshot.array("options", (cells, words), Word),
        trail_cells=snapshot.array("trail_cells", (tally["tail"],), np.uint32),
        trail_options=snapshot.array("trail_options", (tally["tail"], words), Word),
        choices=snapshot.array("choices", (tally["depth"], CHOICE_COLUMNS), np.int64),
        heat=snapshot.array("heat", (cells,), np.uint8),
        tally=tally,
        order=snapshot.value("order", Order),
        review=snapshot.value("review", Review),
    )
    if not (_has_sound_history(solver, state) and _has_sound_options(solver, state)):
        raise snapshot.damaged("its cells break the sample's rules")
    solver.resume(state)


def _read_tally(solver: Solver, snapshot: Snapshot) -> dict[str, int]:
    tally: dict[str, int] = snapshot.value("tally", dict[str, Count])
    if set(tally) != set(TALLY_FIELDS):
        raise snapshot.damaged("its tally is incomplete")
    is_in_range = (
        0 <= tally["tail"] <= len(solver.wave.trail_cells)
        and 0 <= tally["depth"] <= len(solver.wave.choices)
        and tally["mark"] <= tally["tail"]
        and tally["restarts"] >= 0
        and tally["conflict"] < solver.layout.cell_count
    )
    if not is_in_range:
        raise snapshot.damaged("its tally is out of range")
    return tally


def _has_sound_history(solver: Solver, state: SearchState) -> bool:
    """Whether the trail and the choices could safely be played in reverse."""
    cell_count = solver.layout.cell_count
    if (state.trail_cells >= cell_count).any():
        return False

    column_limits = (len(state.trail_cells), cell_count, solver.model.option_count)
    if (state.choices < 0).any() or (state.choices >= column_limits).any():
        return False
    marks = state.choices[:, CHOICE_MARK]
    if (np.diff(marks) <= 0).any():
        return False

    never_allowed = state.trail_options & ~solver.start[state.trail_cells]
    return not never_allowed.any()


def _has_sound_options(solver: Solver, state: SearchState) -> bool:
    """Whether the options are all allowed, and propagation takes none away. It loads them."""
    if (state.options & ~solver.start).any():
        return False
    return solver.load(state.options) and np.array_equal(solver.options, state.options)
