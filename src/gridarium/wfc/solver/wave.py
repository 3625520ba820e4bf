"""The wave, which is the solver's state: the options left in each cell, and how they came to be so.

Before a cell's options shrink, the old ones are added to the end of the *trail*. The trail serves
twice. Its end, from `head` to `tail`, is the *queue* of cells whose neighbours have yet to hear of
a change. And played in reverse, it takes changes back.

A cell that changes is also *touched*, which lists it to be ranked again when the step ends.

Kernels write an index as `Word(i)` where speed matters, since Numba then adds no code for a
negative one.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridarium.core.native.bits import ALL, Word, Words, low_bits, signed
from gridarium.core.native.kernel import inline
from gridarium.core.native.lanes import LANES, aligned_words, load, store
from gridarium.core.native.window import WINDOW, window
from gridarium.wfc.model.model import SIDES
from gridarium.wfc.solver.bitsets import BYTE_VALUES, WORD_BYTES
from gridarium.wfc.solver.layout import Layout

UNTOUCHED, TOUCHED, QUEUED = range(3)
"""A cell's standing in the present step. A queued cell has been touched too."""

CHOICE_COLUMNS = 3
CHOICE_MARK, CHOICE_CELL, CHOICE_OPTION = range(CHOICE_COLUMNS)
"""The columns of `Wave.choices`. A choice's mark is the length that the trail had before it."""

UNDECIDED = -1
"""The chosen option of a cell that does not have exactly one."""
NO_CONFLICT = -1
"""What propagation returns, in place of a cell, if no cell has run out of options."""
NO_MARK = -1
"""The tally's mark once the trail no longer leads back to a consistent state."""
DECIDED = ALL
"""The rank of a cell that has one option left. It comes after every other rank."""

TALLY_FIELDS = (
    "head",  # The entry of the trail at which the queue begins.
    "tail",  # The length of the trail.
    "mark",  # The length of the trail when all the cells were last consistent.
    "depth",  # The number of choices that can still be taken back.
    "touched",  # The length of `Wave.touched`.
    "decided",  # The number of the output's cells that are decided.
    "is_exhaustive",  # Whether all that has been ruled out was proved impossible.
    "backtracks",  # The number of backtracks in the present spell of trouble.
    "calm",  # The number of choices since the last contradiction.
    "restarts",  # The number of repairs that took in the whole grid.
    "repairs",  # The number of backtracks and reopened blocks.
    "work",  # The time spent so far, counted roughly in cells revised.
    "conflict",  # The cell that last ran out of options.
)
"""The *tally* is a record of the search's counters. Snapshots hold them under these names."""

_TALLY = np.dtype([(name, np.int64) for name in TALLY_FIELDS])
_SPARE_TRAIL = 2**16
_MOST_CHOICES = 2**16
_ENTRIES_PER_CHANGE = 1 + SIDES  # One change may queue a cell and each of its neighbours.


class Wave(NamedTuple):
    """The solver's arrays. Cells are numbered row by row, and their bitsets lie end to end."""

    width: int
    height: int
    periodic: bool
    options: Words
    """The bitset of each cell, and then an empty one for the *outside*, beyond the edges."""
    option_bytes: NDArray[np.uint8]
    """The same memory as `options`, seen as bytes."""
    start: Words
    """The options that the rules and the fixed cells alone leave. A repair goes back to these."""
    neighbors: NDArray[np.uint32]
    """The four neighbours of each cell in turn, in the order of the sides."""
    standing: NDArray[np.uint8]
    touched: NDArray[np.uint32]
    """The cells that have been touched in the present step."""
    trail_cells: NDArray[np.uint32]
    """The cell of each entry of the trail."""
    trail_options: Words
    """The bitset that each entry's cell had before it changed."""
    choices: NDArray[np.int64]
    """A row for each choice that can still be taken back, with the latest last."""
    chosen: NDArray[np.int32]
    """The only option of each cell, or `UNDECIDED`."""
    ranks: Words
    """The tree that `ranking.py` describes."""
    heat: NDArray[np.uint8]
    """How many repairs each cell has been near the middle of."""
    scratch: Words
    """Room for two bitsets."""
    tallies: NDArray[np.void]
    """An array of just the tally, since a kernel can change only what is in an array."""


def new_wave(layout: Layout, words: int) -> Wave:
    """A wave with bitsets of so many words, into which options have yet to be loaded."""
    cells = layout.cell_count
    with_outside = cells + 1
    overrun = WINDOW // WORD_BYTES  # `filled_bytes` may read a whole window past the last cell.
    options = aligned_words((with_outside * words) + overrun)
    options[cells * words :] = 0
    trail_entries = (2 * cells) + _SPARE_TRAIL
    return Wave(
        width=layout.width,
        height=layout.height,
        periodic=layout.periodic,
        options=options,
        option_bytes=options.view(np.uint8),
        start=np.empty(cells * words, Word),
        neighbors=_neighbors(layout),
        standing=np.zeros(with_outside, np.uint8),
        touched=np.empty(with_outside, np.uint32),
        trail_cells=np.empty(trail_entries, np.uint32),
        trail_options=aligned_words(trail_entries * words),
        choices=np.empty((min(cells, _MOST_CHOICES), CHOICE_COLUMNS), np.int64),
        chosen=np.full(cells, UNDECIDED, np.int32),
        ranks=np.full(2 * cells, DECIDED, Word),
        heat=np.zeros(cells, np.uint8),
        scratch=np.empty(2 * words, Word),
        tallies=np.zeros(1, _TALLY),
    )


def _neighbors(layout: Layout) -> NDArray[np.uint32]:
    cells = np.arange(layout.cell_count, dtype=np.uint32).reshape(layout.height, layout.width)
    if layout.periodic:
        framed = np.pad(cells, 1, "wrap")
    else:
        outside = layout.cell_count
        framed = np.pad(cells, 1, constant_values=outside)
    right = framed[1:-1, 2:]
    down = framed[2:, 1:-1]
    left = framed[1:-1, :-2]
    up = framed[:-2, 1:-1]
    return np.stack((right, down, left, up), axis=2).ravel()


@inline
def copy_bitset(
    words: int, source: Words, source_index: int, target: Words, target_index: int
) -> None:
    blocks = words // LANES
    for block in range(blocks):
        bits = load(source, (source_index * blocks) + block)
        store(target, (target_index * blocks) + block, bits)


@inline
def filled_bytes(wave: Wave, words: int, cell: int, first_byte: int) -> Word:
    """A word whose bit i says whether byte `first_byte + i` of a cell's bitset has any option."""
    bitset_bytes = WORD_BYTES * words
    filled: Word = window(wave.option_bytes, (cell * bitset_bytes) + first_byte) != 0
    within_bitset = low_bits(min(bitset_bytes - first_byte, WINDOW))
    return filled & within_bitset


@inline
def byte_table_row(wave: Wave, words: int, cell: int, byte: int) -> int:
    """The row of a byte table that stands for one byte of a cell's bitset."""
    value = wave.option_bytes[Word((cell * WORD_BYTES * words) + byte)]
    return (byte * BYTE_VALUES) + signed(value)


@inline
def has_room(wave: Wave, tail: int) -> bool:
    """Whether a trail of this length can take the entries of one more change."""
    return tail <= wave.trail_cells.size - _ENTRIES_PER_CHANGE


@inline
def touch(wave: Wave, cell: int) -> None:
    """Have a cell ranked again when the step ends."""
    tally = wave.tallies[0]
    if wave.standing[Word(cell)] == UNTOUCHED:
        wave.standing[Word(cell)] = TOUCHED
        wave.touched[Word(tally["touched"])] = cell
        tally["touched"] += 1


@inline
def enqueue(wave: Wave, words: int, cell: int) -> None:
    """Put a cell on the trail, as must be done before it changes, and so in the queue.

    If no change follows, the cell's neighbours are simply checked against it afresh.
    """
    tally = wave.tallies[0]
    if wave.standing[Word(cell)] != QUEUED:
        touch(wave, cell)
        wave.standing[Word(cell)] = QUEUED
        tail = tally["tail"]
        wave.trail_cells[Word(tail)] = cell
        copy_bitset(words, wave.options, cell, wave.trail_options, tail)
        tally["tail"] = tail + 1


@inline
def undo(wave: Wave, words: int, mark: int) -> None:
    """Take back every change since the trail had the length `mark`."""
    tally = wave.tallies[0]
    for entry in range(tally["tail"] - 1, mark - 1, -1):
        cell = signed(wave.trail_cells[entry])
        copy_bitset(words, wave.trail_options, entry, wave.options, cell)
        touch(wave, cell)
        wave.standing[cell] = TOUCHED  # It may have been queued.
    tally["head"] = mark
    tally["tail"] = mark
    tally["mark"] = mark


@inline
def forget(wave: Wave, words: int, entries: int) -> None:
    """Drop so many of the trail's oldest entries, and the choices that need them to be undone."""
    tally = wave.tallies[0]
    for entry in range(entries, tally["tail"]):
        wave.trail_cells[entry - entries] = wave.trail_cells[entry]
        copy_bitset(words, wave.trail_options, entry, wave.trail_options, entry - entries)

    kept = 0
    for choice in range(tally["depth"]):
        if wave.choices[choice, CHOICE_MARK] >= entries:
            for column in range(CHOICE_COLUMNS):
                wave.choices[kept, column] = wave.choices[choice, column]
            wave.choices[kept, CHOICE_MARK] -= entries
            kept += 1

    if kept < tally["depth"]:  # The other options of a forgotten choice will never be tried.
        tally["is_exhaustive"] = False
    tally["depth"] = kept
    tally["mark"] = max(tally["mark"] - entries, NO_MARK)
    tally["head"] -= entries
    tally["tail"] -= entries
