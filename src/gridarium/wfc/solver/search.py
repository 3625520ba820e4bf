"""A step: choose an option for one cell, propagate, and deal with any contradiction.

Starting again at each contradiction never finishes a large output, and nor does backtracking, since
the bad choice may be thousands of choices old. So we backtrack only a few times, and then erase a
block of cells around the trouble and let it fill again. The block grows as repairs fail in one
place. When it takes in the whole grid that is a fresh start, with twice the patience for
backtracking; a small grid is thus searched through in the end, which proves that it has no answer.
"""

from gridarium.core.native.bits import ONE, ZERO, Word, set_bits, signed
from gridarium.core.native.kernel import inline, kernel
from gridarium.core.native.lanes import LANES
from gridarium.core.native.random import random_word
from gridarium.wfc.solver.propagation import CONSISTENT, propagate
from gridarium.wfc.solver.ranking import DECIDED, Ranking, next_cell, rank_touched, survey
from gridarium.wfc.solver.tables import Tables
from gridarium.wfc.solver.wave import Wave, copy_set, enqueue, forget, touch, undo

_FIRST_PATIENCE = 8
_SMALLEST_BLOCK = 2  # cells on each side of the conflict
_SHORT_TRAIL = 2048  # Entries. Kept about this short, the trail stays in the cache.
_HOTTEST = 255


@kernel
def search(
    wave: Wave, tables: Tables, ranking: Ranking, step: int, most_steps: int, most_work: int
) -> tuple[int, bool]:
    """Work off the queue, then take steps. Returns how many, and False if there is no answer."""
    tally, taken = wave.tallies[0], 0
    while True:
        conflict = propagate(wave, tables)
        if conflict != CONSISTENT:
            tally["conflict"], tally["calm"] = conflict, 0
            if not tally["depth"] and tally["is_exhaustive"]:
                return taken, False
            if tally["depth"] and tally["backtracks"] < _patience(wave):
                _backtrack(wave, tables)
            else:
                _repair(wave, tables, conflict)
            continue
        rank_touched(wave, tables, ranking)
        if wave.ranks[1] == DECIDED or taken == most_steps or tally["work"] >= most_work:
            return taken, True
        tally["calm"] += 1
        if tally["calm"] > _patience(wave):
            tally["backtracks"] = 0
        _choose(wave, tables, next_cell(wave), random_word(ranking.key, -1 - step - taken))
        taken += 1


@inline
def _patience(wave: Wave) -> int:
    """The backtracks that one spell of trouble gets, and the calm choices that end the spell."""
    patience: int = _FIRST_PATIENCE << min(wave.tallies[0]["restarts"], 40)
    return patience


@inline
def _choose(wave: Wave, tables: Tables, cell: int, luck: Word) -> None:
    tally, words = wave.tallies[0], tables.words
    remembered = 2 * _patience(wave)
    is_long = tally["depth"] > 4 * remembered and tally["tail"] > _SHORT_TRAIL
    is_full = tally["depth"] == len(wave.choices) or tally["tail"] + 5 > wave.trail_cells.size
    if is_long or is_full:
        forget(
            wave, words, tally["tail"] if is_full else wave.choices[tally["depth"] - remembered, 0]
        )

    option, left = 0, survey(wave, tables, cell).weight * signed(luck >> Word(11)) / 2.0**53
    for word in range(words):
        for bit in set_bits(wave.options[cell * words + word]):
            if left >= 0:
                option = 64 * word + bit
                left -= tables.weights[Word(option)]

    tally["mark"] = tally["tail"]
    for column, value in enumerate((tally["tail"], cell, option)):
        wave.choices[tally["depth"], column] = value
    tally["depth"] += 1
    enqueue(wave, words, cell)
    for word in range(words):
        wave.options[cell * words + word] = (
            ONE << Word(option % 64) if word == option // 64 else ZERO
        )


@inline
def _backtrack(wave: Wave, tables: Tables) -> None:
    """Take back the last choice, and rule its option out."""
    tally = wave.tallies[0]
    tally["depth"] -= 1
    tally["backtracks"] += 1
    tally["repairs"] += 1
    choice = tally["depth"]
    cell, option = wave.choices[choice, 1], wave.choices[choice, 2]
    undo(wave, tables.words, wave.choices[choice, 0])
    enqueue(wave, tables.words, cell)
    wave.options[cell * tables.words + option // 64] &= ~(ONE << Word(option % 64))


@inline
def _repair(wave: Wave, tables: Tables, conflict: int) -> None:
    """Reopen a block. It only adds options to a consistent state, so it cannot itself fail."""
    tally, (y, x) = wave.tallies[0], divmod(conflict, wave.width)
    heat = signed(wave.heat[conflict])
    radius = _SMALLEST_BLOCK + heat + heat * heat // 16
    is_total = tally["mark"] < 0 or radius >= max(wave.width, wave.height)
    radius = max(wave.width, wave.height) if is_total else radius
    undo(wave, tables.words, max(tally["mark"], 0))
    tally["head"] = tally["tail"] = tally["depth"] = tally["backtracks"] = 0
    tally["mark"], tally["is_exhaustive"] = -1, is_total
    tally["repairs"] += 1
    tally["restarts"] += is_total

    # Further out, undecided cells are reopened too: the block may be all that narrowed them.
    reach = radius + radius // 2 + 1
    for down in _offsets(y, reach, wave.height, wave.periodic):
        for across in _offsets(x, reach, wave.width, wave.periodic):
            cell = (y + down) % wave.height * wave.width + (x + across) % wave.width
            distance = max(abs(across), abs(down))
            if distance <= radius or (distance < reach and wave.chosen[cell] < 0):
                copy_set(tables.words, wave.start, cell, wave.options, cell)
                touch(wave, cell)
            else:
                enqueue(wave, tables.words, cell)
            if distance <= _SMALLEST_BLOCK or is_total:
                wave.heat[cell] = 0 if is_total else min(wave.heat[cell] + 1, _HOTTEST)
            tally["work"] += tables.words // LANES


@inline
def _offsets(middle: int, reach: int, side: int, periodic: bool) -> range:
    """Along one axis, naming no cell twice."""
    if periodic:
        return range(-min(reach, side // 2), min(reach, (side - 1) // 2) + 1)
    return range(-min(reach, middle), min(reach, side - 1 - middle) + 1)
