"""The body of an RLE file, to and from bits.

`3o` is three live cells, `2b` two dead ones and `$` the end of a row; a count of 1 is left out.
"""

from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from gridarium.core import limits
from gridarium.core.errors import LimitError
from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import ALL, Word, Words, low_bits, lowest_bit
from gridarium.core.native.kernel import inline, kernel
from gridarium.life.sparse import Sparse

Text = NDArray[np.uint8]

_DEAD, _ALIVE, _END_OF_ROW, _NEWLINE, _DIGIT_0, _DIGIT_9 = b"bo$\n09"
_FARTHEST = 2**62
_TOO_FAR = -1
_LINE_LENGTH = 70
_WORDS_PER_WRITE = 2**16
_MOST_CHARACTERS_PER_WORD = 128


def decode(body: bytes) -> Sparse:
    """The live cells of a body made only of digits, b, o and $."""
    text = np.frombuffer(body, np.uint8)
    count = _walk(text, np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, Word))
    if count == _TOO_FAR:
        raise LimitError("its runs reach past 2^62 cells; a pattern that wide needs macrocell")
    if count > (most := limits.allowed(limits.LIFE_WORDS)):
        raise LimitError(
            f"its live cells are spread over more than {most:,} pieces of 64 in a "
            "row, the limit; such a pattern needs macrocell"
        )
    cells = Sparse(np.empty(count, np.int64), np.empty(count, np.int64), np.zeros(count, Word))
    _walk(text, cells.strips, cells.rows, cells.words)
    return cells


def encode(cells: Sparse, stream: BinaryIO) -> None:
    """From the corner of the cells' own box."""
    left, top = cells.bounds.x - cells.x, cells.bounds.y - cells.y
    text = np.empty(min(_WORDS_PER_WRITE, len(cells.words)) * _MOST_CHARACTERS_PER_WORD, np.uint8)
    pen = 0, 0, 0, 0
    for first in range(0, len(cells.words), _WORDS_PER_WRITE):
        part = slice(first, first + _WORDS_PER_WRITE)
        xs, ys = 64 * cells.strips[part] - left, cells.rows[part] - top
        length, pen = _encode(xs, ys, cells.words[part], pen, text)
        stream.write(text[:length].data)
    _, _, unwritten, column = pen
    ending = f"{unwritten if unwritten > 1 else ''}{'o' if unwritten else ''}!\n"
    stream.write(b"\n" * (column + len(ending) > _LINE_LENGTH + 1) + ending.encode())


@kernel
def _walk(text: Text, strips: Indices, rows: Indices, words: Words) -> int:
    """Count the words that have live cells, and unless the arrays are empty, fill them too."""
    x = y = run = count = 0
    last_strip = -1
    for character in text:
        if _DIGIT_0 <= character <= _DIGIT_9:
            if run > _FARTHEST // 10:
                return _TOO_FAR
            run = 10 * run + character - _DIGIT_0
            continue
        length, run = max(run, 1), 0
        if length > _FARTHEST - (y if character == _END_OF_ROW else x):
            return _TOO_FAR
        if character == _END_OF_ROW:
            x, y, last_strip = 0, y + length, -1
            continue
        if character == _ALIVE:
            first = count - 1 if x >> 6 == last_strip else count
            last_strip = x + length - 1 >> 6
            count = first + last_strip - (x >> 6) + 1
            if count > limits.LIFE_WORDS:
                return count
            if words.size:
                _draw_run(strips[first:], rows[first:], words[first:], x, y, length)
        x += length
    return count


@inline
def _draw_run(strips: Indices, rows: Indices, words: Words, x: int, y: int, run: int) -> None:
    index = 0
    while run:
        piece = min(run, 64 - (x & 63))
        strips[index], rows[index] = x >> 6, y
        words[index] |= low_bits(piece) << Word(x & 63)
        x, run, index = x + piece, run - piece, index + 1


@kernel
def _encode(
    xs: Indices, ys: Indices, words: Words, pen: tuple[int, int, int, int], text: Text
) -> tuple[int, tuple[int, int, int, int]]:
    """Returns the length written, and the pen to carry on with.

    The pen is the x and y that were reached, the live cells just before there that are not yet
    written because their run may go on, and the column of the text.
    """
    (x, y, unwritten, column), length = pen, 0
    for i in range(len(words)):
        word = words[i]
        while word:
            start = lowest_bit(word)
            run = lowest_bit(~(word >> Word(start)))
            word &= ~(ALL >> Word(64 - start - run))
            if ys[i] != y or xs[i] + start != x:
                length, column = _put(text, length, column, unwritten, _ALIVE)
                length, column = _put(text, length, column, ys[i] - y, _END_OF_ROW)
                gap = xs[i] + start - (x if ys[i] == y else 0)
                length, column = _put(text, length, column, gap, _DEAD)
                unwritten = 0
            x, y, unwritten = xs[i] + start + run, ys[i], unwritten + run
    return length, (x, y, unwritten, column)


@inline
def _put(text: Text, length: int, column: int, count: int, symbol: int) -> tuple[int, int]:
    """Append one run, on a new line if it would not fit on this one."""
    if not count:
        return length, column
    digits, rest = 0, count if count > 1 else 0
    while rest:
        digits, rest = digits + 1, rest // 10
    if column + digits + 1 > _LINE_LENGTH:
        text[length] = _NEWLINE
        length, column = length + 1, 0
    for place in range(digits - 1, -1, -1):
        text[length + place] = _DIGIT_0 + count % 10
        count //= 10
    text[length + digits] = symbol
    return length + digits + 1, column + digits + 1
