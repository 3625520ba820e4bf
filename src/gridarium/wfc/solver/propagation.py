"""Propagation: take from each cell what fits with nothing that is left beside it."""

from gridarium.core.native.bits import ZERO, Word, Words, lowest_bit, popcount, set_bits, signed
from gridarium.core.native.kernel import inline
from gridarium.core.native.lanes import LANES, Lanes, any_bit, in_every_lane, load, store
from gridarium.wfc.solver.tables import Tables
from gridarium.wfc.solver.wave import (
    QUEUED,
    TOUCHED,
    UNTOUCHED,
    Wave,
    byte_entry,
    enqueue,
    filled_bytes,
    forget,
)

CONSISTENT = -1


@inline
def propagate(wave: Wave, tables: Tables) -> int:
    """Work through the queue. Returns `CONSISTENT`, or a cell that has no option left."""
    tally = wave.tallies[0]
    while tally["head"] < tally["tail"]:
        if tally["tail"] + 5 > wave.trail_cells.size:
            forget(wave, tables.words, tally["head"])
        if tables.words == LANES:
            conflict = _propagate_by_table(wave, tables)
        else:
            conflict = _revise_by_faces(wave, tables)
        if conflict != CONSISTENT:
            return conflict
    return CONSISTENT


@inline
def _propagate_by_table(wave: Wave, tables: Tables) -> int:
    """For sets of one block. Goes on until the queue is empty or the trail full."""
    tally, conflict = wave.tallies[0], CONSISTENT
    head, ends = tally["head"], (tally["tail"], tally["touched"])
    while head < ends[0] <= wave.trail_cells.size - 5:
        cell = signed(wave.trail_cells[Word(head)])
        wave.standing[Word(cell)] = TOUCHED
        head += 1
        filled = filled_bytes(wave, signed(LANES), cell, signed(0))
        if not filled:
            conflict = cell
            break
        right = down = left = up = in_every_lane(ZERO)
        for byte in set_bits(filled):
            row = 4 * byte_entry(wave, signed(LANES), cell, byte)
            right, down = right | load(tables.fitting, row), down | load(tables.fitting, row + 1)
            left, up = left | load(tables.fitting, row + 2), up | load(tables.fitting, row + 3)
        ends = _narrow(wave, 4 * cell, right, ends)
        ends = _narrow(wave, 4 * cell + 1, down, ends)
        ends = _narrow(wave, 4 * cell + 2, left, ends)
        ends = _narrow(wave, 4 * cell + 3, up, ends)
    tally["work"] += head - tally["head"]
    tally["head"], (tally["tail"], tally["touched"]) = head, ends
    return conflict


@inline
def _narrow(wave: Wave, link: int, fitting: Lanes, ends: tuple[int, int]) -> tuple[int, int]:
    """`enqueue` and a change, without a branch: the entries are written, and kept only if needed.

    `ends` are the lengths of the trail and of the list of touched cells.
    """
    cell, (tail, touched) = signed(wave.neighbors[Word(link)]), ends
    old, standing = load(wave.options, cell), wave.standing[Word(cell)]
    shrinks = any_bit(old ^ (old & fitting))
    store(wave.options, cell, old & fitting)
    store(wave.trail_options, tail, old)
    wave.trail_cells[Word(tail)] = wave.touched[Word(touched)] = cell
    wave.standing[Word(cell)] = max(standing, QUEUED * shrinks)
    return tail + (shrinks & (standing != QUEUED)), touched + (shrinks & (standing == UNTOUCHED))


@inline
def _revise_by_faces(wave: Wave, tables: Tables) -> int:
    """Take one cell from the queue, and go by what it has lost or has left, whichever is less."""
    tally, words = wave.tallies[0], tables.words
    entry = tally["head"]
    cell = signed(wave.trail_cells[entry])
    wave.standing[cell] = TOUCHED
    tally["head"] += 1
    own, before = wave.options[cell * words :], wave.trail_options[entry * words :]
    left = had = 0
    for word in range(words):
        left, had = left + popcount(own[word]), had + popcount(before[word])
    if not left:
        return cell
    by_loss = 0 < had - left < left
    tally["work"] += words // 2 + (had - left if by_loss else left)

    todo, doomed = wave.spare[:words], wave.spare[words:]
    for side in range(4):
        neighbor = signed(wave.neighbors[4 * cell + side])
        theirs = wave.options[neighbor * words :]
        for word in range(words):
            todo[word] = before[word] & ~own[word] if by_loss else own[word]
            doomed[word] = ZERO if by_loss else theirs[word]
        for word in range(words):
            while todo[word]:
                face = tables.faces[Word(4 * (64 * word + lowest_bit(todo[word])) + side)]
                _remove(tables, face, todo)
                if not by_loss:
                    for link in _links(tables, face):
                        _remove(tables, tables.linked[Word(link)], doomed)
                elif not _shows(tables, face, own):
                    _doom_the_unmatched(tables, face, own, doomed)
        lost = ZERO
        for word in range(words):
            lost |= doomed[word] & theirs[word]
        if lost:
            enqueue(wave, words, neighbor)
            for word in range(words):
                theirs[word] &= ~doomed[word]
    return CONSISTENT


@inline
def _doom_the_unmatched(tables: Tables, gone: int, own: Words, doomed: Words) -> None:
    """Add the options whose face met the one that has gone, and meets no other in `own`."""
    for link in _links(tables, gone):
        theirs = tables.linked[Word(link)]
        for back in _links(tables, theirs):
            face = tables.linked[Word(back)]
            if face != gone and _shows(tables, face, own):
                break
        else:
            for part in _parts(tables, theirs):
                doomed[Word(tables.part_word[Word(part)])] |= tables.part_bits[Word(part)]


@inline
def _links(tables: Tables, face: int) -> range:
    return range(tables.first_link[Word(face)], tables.first_link[Word(face + 1)])


@inline
def _parts(tables: Tables, face: int) -> range:
    return range(tables.first_part[Word(face)], tables.first_part[Word(face + 1)])


@inline
def _shows(tables: Tables, face: int, options: Words) -> bool:
    for part in _parts(tables, face):
        if options[Word(tables.part_word[Word(part)])] & tables.part_bits[Word(part)]:
            return True
    return False


@inline
def _remove(tables: Tables, face: int, options: Words) -> None:
    for part in _parts(tables, face):
        options[Word(tables.part_word[Word(part)])] &= ~tables.part_bits[Word(part)]
