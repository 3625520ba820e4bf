"""Revising the cells of a large model, face by face.

A cell *shows* a face if one of its options has it. A neighbour's option is *doomed* if its own face
is linked to none that the cell shows. There are two ways to find those: from the options that the
cell has just lost, or from the options that it has left. We start from whichever are fewer.
"""

from gridarium.core.native.bits import ZERO, Word, Words, lowest_bit, popcount, signed
from gridarium.core.native.kernel import inline
from gridarium.wfc.model.model import SIDES
from gridarium.wfc.solver.bitsets import WORD_BITS
from gridarium.wfc.solver.tables import Tables
from gridarium.wfc.solver.wave import NO_CONFLICT, TOUCHED, Wave, enqueue


@inline
def revise_by_faces(wave: Wave, tables: Tables) -> int:
    """Revise the first cell in the queue. Return that cell if it has no option left."""
    tally = wave.tallies[0]
    words = tables.words
    entry = tally["head"]
    cell = signed(wave.trail_cells[entry])
    wave.standing[cell] = TOUCHED
    tally["head"] += 1

    own = wave.options[cell * words :]
    before = wave.trail_options[entry * words :]
    count_now = 0
    count_before = 0
    for word in range(words):
        count_now += popcount(own[word])
        count_before += popcount(before[word])
    if count_now == 0:
        return cell
    count_lost = count_before - count_now
    goes_by_loss = 0 < count_lost < count_now
    options_looked_at = count_lost if goes_by_loss else count_now
    tally["work"] += (words // 2) + options_looked_at

    pending = wave.scratch[:words]
    doomed = wave.scratch[words:]
    for side in range(SIDES):
        neighbor = signed(wave.neighbors[(SIDES * cell) + side])
        theirs = wave.options[neighbor * words :]
        if goes_by_loss:
            _doom_by_loss(tables, side, own, before, pending, doomed)
        else:
            _doom_by_remainder(tables, side, own, theirs, pending, doomed)

        any_loss = ZERO
        for word in range(words):
            any_loss |= doomed[word] & theirs[word]
        if any_loss:
            enqueue(wave, words, neighbor)
            for word in range(words):
                theirs[word] &= ~doomed[word]
    return NO_CONFLICT


@inline
def _doom_by_remainder(
    tables: Tables, side: int, own: Words, theirs: Words, pending: Words, doomed: Words
) -> None:
    """Fill `doomed` with all the neighbour's options, then spare those that fit one of our own."""
    for word in range(tables.words):
        pending[word] = own[word]
        doomed[word] = theirs[word]
    for word in range(tables.words):
        while pending[word]:
            face = _take_face(tables, side, pending, word)
            for link in _links(tables, face):
                _remove_options_with(tables, tables.linked[Word(link)], doomed)


@inline
def _doom_by_loss(
    tables: Tables, side: int, own: Words, before: Words, pending: Words, doomed: Words
) -> None:
    """Fill `doomed` with the options that fitted only the faces that the cell no longer shows."""
    for word in range(tables.words):
        pending[word] = before[word] & ~own[word]
        doomed[word] = ZERO
    for word in range(tables.words):
        while pending[word]:
            face = _take_face(tables, side, pending, word)
            if not _shows(tables, face, own):
                _doom_the_unmatched(tables, face, own, doomed)


@inline
def _take_face(tables: Tables, side: int, pending: Words, word: int) -> int:
    """The face of the first option in a word of `pending`, which loses every option that has it."""
    option = (WORD_BITS * word) + lowest_bit(pending[word])
    face: int = tables.faces[Word((SIDES * option) + side)]
    _remove_options_with(tables, face, pending)
    return face


@inline
def _doom_the_unmatched(tables: Tables, gone: int, own: Words, doomed: Words) -> None:
    """Doom the options whose face met the one that has `gone`, and meets no other in `own`."""
    for link in _links(tables, gone):
        their_face = tables.linked[Word(link)]
        is_matched = False
        for link_back in _links(tables, their_face):
            our_face = tables.linked[Word(link_back)]
            if our_face != gone and _shows(tables, our_face, own):
                is_matched = True
                break
        if not is_matched:
            for part in _parts(tables, their_face):
                word = tables.part_word[Word(part)]
                doomed[Word(word)] |= tables.part_bits[Word(part)]


@inline
def _shows(tables: Tables, face: int, options: Words) -> bool:
    for part in _parts(tables, face):
        word = tables.part_word[Word(part)]
        if options[Word(word)] & tables.part_bits[Word(part)]:
            return True
    return False


@inline
def _remove_options_with(tables: Tables, face: int, options: Words) -> None:
    for part in _parts(tables, face):
        word = tables.part_word[Word(part)]
        options[Word(word)] &= ~tables.part_bits[Word(part)]


@inline
def _links(tables: Tables, face: int) -> range:
    return range(tables.first_link[Word(face)], tables.first_link[Word(face + 1)])


@inline
def _parts(tables: Tables, face: int) -> range:
    return range(tables.first_part[Word(face)], tables.first_part[Word(face + 1)])
