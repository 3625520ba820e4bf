"""The solver's state: the options left in each cell, and a trail of how they came to be so.

Before a cell's options shrink, the old ones go on the end of the trail. The end of the trail is
thus the queue of cells whose neighbours have yet to hear of a change, and the rest of it is what a
backtrack plays in reverse.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridarium.core.native.bits import Word, Words, low_bits, signed
from gridarium.core.native.kernel import inline
from gridarium.core.native.lanes import LANES, load, store
from gridarium.core.native.window import WINDOW, window

# A cell's standing in the present step.
UNTOUCHED, TOUCHED, QUEUED = range(3)

TALLY = np.dtype(
    [
        (name, np.int64)
        for name in (
            "head",  # of the queue, within the trail
            "tail",
            "mark",  # the trail's length when all was last consistent; -1 if that is forgotten
            "depth",  # the choices that can still be taken back
            "touched",
            "decided",
            "is_exhaustive",  # nothing has been ruled out but by proof
            "backtracks",  # in the present trouble
            "calm",  # choices since the last contradiction
            "restarts",
            "repairs",
            "work",
            "conflict",  # the cell that last ran out of options
        )
    ]
)


class Wave(NamedTuple):
    width: int
    height: int
    periodic: bool
    options: Words
    """A bitset for each cell, and then an empty one for what lies beyond the edges."""
    option_bytes: NDArray[np.uint8]
    """The same memory."""
    start: Words
    """The options that the rules and the fixed cells alone leave. A repair goes back to these."""
    neighbors: NDArray[np.uint32]
    """Four for each cell."""
    standing: NDArray[np.uint8]
    touched: NDArray[np.uint32]
    trail_cells: NDArray[np.uint32]
    trail_options: Words
    choices: NDArray[np.int64]
    """Each row is the trail's length before a choice, its cell, and its option."""
    chosen: NDArray[np.int32]
    """Each cell's only option, or -1."""
    ranks: Words
    """See `ranking`."""
    heat: NDArray[np.uint8]
    """How often repairs have failed at each cell."""
    spare: Words
    """Room for two bitsets."""
    tallies: NDArray[np.void]
    """One `TALLY`."""


def neighbors_of(width: int, height: int, periodic: bool) -> NDArray[np.uint32]:
    cells = np.arange(width * height, dtype=np.uint32).reshape(height, width)
    framed = np.pad(cells, 1, "wrap") if periodic else np.pad(cells, 1, constant_values=cells.size)
    sides = framed[1:-1, 2:], framed[2:, 1:-1], framed[1:-1, :-2], framed[:-2, 1:-1]
    return np.stack(sides, axis=2).ravel()


@inline
def copy_set(words: int, source: Words, index: int, target: Words, to: int) -> None:
    blocks = words // LANES
    for block in range(blocks):
        store(target, to * blocks + block, load(source, index * blocks + block))


@inline
def filled_bytes(wave: Wave, words: int, cell: int, first: int) -> Word:
    """Which bytes of the cell's bitset are not 0, for up to 64 from `first`."""
    filled: Word = window(wave.option_bytes, 8 * words * cell + first) != 0
    return filled & low_bits(min(8 * words - first, WINDOW))


@inline
def byte_entry(wave: Wave, words: int, cell: int, byte: int) -> int:
    """The row for one byte of a cell, in a table that goes by byte and value."""
    return 256 * byte + signed(wave.option_bytes[Word(8 * words * cell + byte)])


@inline
def touch(wave: Wave, cell: int) -> None:
    """Have the cell ranked again when the step ends."""
    if wave.standing[Word(cell)] == UNTOUCHED:
        wave.standing[Word(cell)] = TOUCHED
        wave.touched[Word(wave.tallies[0]["touched"])] = cell
        wave.tallies[0]["touched"] += 1


@inline
def enqueue(wave: Wave, words: int, cell: int) -> None:
    """Call this before changing a cell. If no change follows, it checks its neighbours afresh."""
    if wave.standing[Word(cell)] != QUEUED:
        touch(wave, cell)
        wave.standing[Word(cell)] = QUEUED
        tail = wave.tallies[0]["tail"]
        wave.trail_cells[Word(tail)] = cell
        copy_set(words, wave.options, cell, wave.trail_options, tail)
        wave.tallies[0]["tail"] = tail + 1


@inline
def undo(wave: Wave, words: int, mark: int) -> None:
    tally = wave.tallies[0]
    for entry in range(tally["tail"] - 1, mark - 1, -1):
        cell = signed(wave.trail_cells[entry])
        copy_set(words, wave.trail_options, entry, wave.options, cell)
        touch(wave, cell)
        wave.standing[cell] = TOUCHED
    tally["head"] = tally["tail"] = tally["mark"] = mark


@inline
def forget(wave: Wave, words: int, entries: int) -> None:
    """Drop the oldest entries of the trail, and the choices that could not be undone without."""
    tally, kept = wave.tallies[0], 0
    for entry in range(entries, tally["tail"]):
        wave.trail_cells[entry - entries] = wave.trail_cells[entry]
        copy_set(words, wave.trail_options, entry, wave.trail_options, entry - entries)
    for choice in range(tally["depth"]):
        if wave.choices[choice, 0] >= entries:
            for column in range(3):
                wave.choices[kept, column] = wave.choices[choice, column]
            wave.choices[kept, 0] -= entries
            kept += 1
    tally["is_exhaustive"] &= kept == tally["depth"]
    tally["depth"], tally["mark"] = kept, max(tally["mark"] - entries, -1)
    tally["head"] -= entries
    tally["tail"] -= entries
