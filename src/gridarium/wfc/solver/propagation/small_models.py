"""Revising the cells of a small model, whose bitsets are each one block.

For each byte of a cell's bitset, `Tables.fitting` has all that fits beside those options. The union
of those rows is all that the cell's neighbours may keep. Most solves spend most of their time here.
"""

from gridarium.core.native.bits import ZERO, Word, set_bits, signed
from gridarium.core.native.kernel import inline
from gridarium.core.native.lanes import LANES, Lanes, any_bit, in_every_lane, load, store
from gridarium.wfc.model.model import DOWN, LEFT, RIGHT, SIDES, UP
from gridarium.wfc.solver.tables import Tables
from gridarium.wfc.solver.wave import (
    NO_CONFLICT,
    QUEUED,
    TOUCHED,
    UNTOUCHED,
    Wave,
    byte_table_row,
    filled_bytes,
    has_room,
)


@inline
def revise_by_table(wave: Wave, tables: Tables) -> int:
    """Revise cells until the queue is empty or the trail is full, and return any conflict."""
    words = signed(LANES)
    conflict = NO_CONFLICT
    # As local variables, these three stay in registers.
    tally = wave.tallies[0]
    head = tally["head"]
    tail = tally["tail"]
    touched = tally["touched"]

    while head < tail and has_room(wave, tail):
        cell = signed(wave.trail_cells[Word(head)])
        wave.standing[Word(cell)] = TOUCHED
        head += 1
        filled = filled_bytes(wave, words, cell, signed(0))
        if not filled:
            conflict = cell
            break

        fits_right = fits_down = fits_left = fits_up = in_every_lane(ZERO)
        for byte in set_bits(filled):
            first_block = SIDES * byte_table_row(wave, words, cell, byte)
            fits_right = fits_right | load(tables.fitting, first_block + RIGHT)
            fits_down = fits_down | load(tables.fitting, first_block + DOWN)
            fits_left = fits_left | load(tables.fitting, first_block + LEFT)
            fits_up = fits_up | load(tables.fitting, first_block + UP)

        first_side = SIDES * cell
        tail, touched = _narrow(wave, first_side + RIGHT, fits_right, tail, touched)
        tail, touched = _narrow(wave, first_side + DOWN, fits_down, tail, touched)
        tail, touched = _narrow(wave, first_side + LEFT, fits_left, tail, touched)
        tail, touched = _narrow(wave, first_side + UP, fits_up, tail, touched)

    tally["work"] += head - tally["head"]
    tally["head"] = head
    tally["tail"] = tail
    tally["touched"] = touched
    return conflict


@inline
def _narrow(wave: Wave, place: int, fitting: Lanes, tail: int, touched: int) -> tuple[int, int]:
    """Leave the cell `wave.neighbors[place]` only what is `fitting`, and queue it if it shrinks.

    `tail` and `touched` are the lengths of the trail and of the list of touched cells, and the
    result is their new lengths. Whether a cell shrinks is too hard for the processor to predict, so
    nothing here branches: both lists always get the entry, and grow only if they should keep it.
    """
    cell = signed(wave.neighbors[Word(place)])
    standing = wave.standing[Word(cell)]
    before = load(wave.options, cell)
    after = before & fitting
    shrinks = any_bit(before ^ after)

    store(wave.options, cell, after)
    store(wave.trail_options, tail, before)
    wave.trail_cells[Word(tail)] = cell
    wave.touched[Word(touched)] = cell
    least_standing = QUEUED * shrinks  # If it does not shrink, this is UNTOUCHED.
    wave.standing[Word(cell)] = max(standing, least_standing)

    joins_queue = shrinks & (standing != QUEUED)
    is_newly_touched = shrinks & (standing == UNTOUCHED)
    return tail + joins_queue, touched + is_newly_touched
