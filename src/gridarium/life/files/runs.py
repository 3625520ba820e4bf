"""The runs of an RLE file, to and from bits.

`3o` is three live cells, `2b` two dead ones and `$` the end of a row; a count of 1 is left out.
"""

from typing import BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridarium.core import limits
from gridarium.core.errors import LimitError
from gridarium.core.geometry.bounds import Indices
from gridarium.core.limits import Allowance
from gridarium.core.native.bits import Word, Words, low_bits, lowest_bit
from gridarium.core.native.kernel import inline, kernel
from gridarium.life.grid.bitmap import STRIP_WIDTH
from gridarium.life.sparse import Sparse

_Text = NDArray[np.uint8]

_DEAD = ord("b")
_ALIVE = ord("o")
_END_OF_ROW = ord("$")
_NEWLINE = ord("\n")
_DIGIT_0 = ord("0")
_DIGIT_9 = ord("9")

_FARTHEST = 2**62
_TOO_FAR = -1
_NO_STRIP = -1
_LINE_LENGTH = 70
_WORDS_PER_WRITE = 2**16
_MOST_CHARACTERS_PER_WORD = 128


# Reading


def decode(body: bytes, allowance: Allowance) -> Sparse:
    """The live cells of a body made only of digits, b, o and $."""
    text = np.frombuffer(body, np.uint8)
    most = allowance.of(limits.LIFE_WORDS)
    count = _read_runs(text, most, np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, Word))
    if count == _TOO_FAR:
        raise LimitError("its runs reach past 2^62 cells; a pattern that wide needs macrocell")
    if count > most:
        raise LimitError(
            f"its live cells are spread over more than {most:,} pieces of 64 in a "
            "row, the limit; such a pattern needs macrocell"
        )
    cells = Sparse(np.empty(count, np.int64), np.empty(count, np.int64), np.zeros(count, Word))
    _read_runs(text, most, cells.strips, cells.rows, cells.words)
    return cells


@kernel
def _read_runs(text: _Text, most: int, strips: Indices, rows: Indices, words: Words) -> int:
    """Count the words that have live cells, and unless the arrays are empty, fill them too.

    It returns `_TOO_FAR` if a run would overflow, and gives up once the count passes `most`.
    """
    x = y = 0
    number = 0  # The digits so far of the next run's count.
    word_count = 0
    last_strip = _NO_STRIP  # The strip of the latest word, if that is in this row.
    for character in text:
        if _DIGIT_0 <= character <= _DIGIT_9:
            if number > _FARTHEST // 10:
                return _TOO_FAR
            number = (10 * number) + character - _DIGIT_0
            continue
        length = max(number, 1)
        number = 0
        start = y if character == _END_OF_ROW else x
        if length > _FARTHEST - start:
            return _TOO_FAR
        if character == _END_OF_ROW:
            x = 0
            y += length
            last_strip = _NO_STRIP
            continue
        if character == _ALIVE:
            first_strip = x // STRIP_WIDTH
            first = word_count - 1 if first_strip == last_strip else word_count
            last_strip = (x + length - 1) // STRIP_WIDTH
            word_count = first + (last_strip - first_strip) + 1
            if word_count > most:
                return word_count
            if words.size:
                _draw_run(strips[first:], rows[first:], words[first:], x, y, length)
        x += length
    return word_count


@inline
def _draw_run(strips: Indices, rows: Indices, words: Words, x: int, y: int, length: int) -> None:
    """Add a run of live cells to the first of the words, and to as many more as it reaches."""
    index = 0
    while length:
        bit = x % STRIP_WIDTH
        piece = min(length, STRIP_WIDTH - bit)
        strips[index] = x // STRIP_WIDTH
        rows[index] = y
        words[index] |= low_bits(piece) << Word(bit)
        x += piece
        length -= piece
        index += 1


# Writing


class _Pen(NamedTuple):
    """How far the writing has got, between one batch of words and the next."""

    x: int
    y: int
    unwritten: int
    """How many live cells just before (x, y) are held back, because their run may go on."""
    column: int
    """The length so far of the current line of text."""


def encode(cells: Sparse, stream: BinaryIO) -> None:
    """Write cells as runs, counted from the corner of their own box, and then the closing !."""
    left = cells.bounds.x - cells.x
    top = cells.bounds.y - cells.y
    batch_size = min(_WORDS_PER_WRITE, len(cells.words))
    text = np.empty(batch_size * _MOST_CHARACTERS_PER_WORD, np.uint8)
    pen = _Pen(x=0, y=0, unwritten=0, column=0)
    for first in range(0, len(cells.words), _WORDS_PER_WRITE):
        batch = slice(first, first + _WORDS_PER_WRITE)
        xs = (STRIP_WIDTH * cells.strips[batch]) - left
        ys = cells.rows[batch] - top
        length, *moved = _write_runs(xs, ys, cells.words[batch], pen, text)
        pen = _Pen(*moved)
        stream.write(text[:length].data)
    stream.write(_ending(pen).encode())


def _ending(pen: _Pen) -> str:
    """The last run and the closing !, on a new line if they would not fit on this one."""
    if pen.unwritten > 1:
        ending = f"{pen.unwritten}o!"
    elif pen.unwritten == 1:
        ending = "o!"
    else:
        ending = "!"
    fits = pen.column + len(ending) <= _LINE_LENGTH
    return f"{ending}\n" if fits else f"\n{ending}\n"


@kernel
def _write_runs(xs: Indices, ys: Indices, words: Words, pen: _Pen, text: _Text) -> tuple[int, ...]:
    """Write the words that begin at `xs` and `ys`. Returns the length, and the new pen's fields."""
    x, y, unwritten, column = pen
    length = 0
    for i in range(len(words)):
        word = words[i]
        while word:
            first_bit = lowest_bit(word)
            run = lowest_bit(~(word >> Word(first_bit)))
            word &= ~low_bits(first_bit + run)
            start = xs[i] + first_bit
            if ys[i] != y or start != x:
                gap = start - x if ys[i] == y else start
                length, column = _append_run(text, length, column, unwritten, _ALIVE)
                length, column = _append_run(text, length, column, ys[i] - y, _END_OF_ROW)
                length, column = _append_run(text, length, column, gap, _DEAD)
                unwritten = 0
            x, y = start + run, ys[i]
            unwritten += run
    return length, x, y, unwritten, column


@inline
def _append_run(text: _Text, length: int, column: int, count: int, symbol: int) -> tuple[int, int]:
    """Append one run, on a new line if need be. Returns the text's new length and column."""
    if count == 0:
        return length, column
    digits = 0
    rest = count if count > 1 else 0
    while rest:
        digits += 1
        rest //= 10
    if column + digits + 1 > _LINE_LENGTH:
        text[length] = _NEWLINE
        length += 1
        column = 0
    for place in range(digits - 1, -1, -1):
        text[length + place] = _DIGIT_0 + (count % 10)
        count //= 10
    text[length + digits] = symbol
    return length + digits + 1, column + digits + 1
