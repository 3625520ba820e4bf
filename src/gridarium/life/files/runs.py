"""The body of an RLE file, to and from bits.

`3o` is three live cells, `2b` two dead ones and `$` the end of a row; a count of 1 is left out.
"""

from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from gridarium.core.bits import ONE, Word, Words, low_bits, lowest_bit
from gridarium.core.errors import LimitError
from gridarium.core.kernel import inline, kernel
from gridarium.life.bitmap import Bitmap
from gridarium.life.settings import check_size

Text = NDArray[np.uint8]

_DEAD, _ALIVE, _END_OF_ROW, _NEWLINE, _DIGIT_0, _DIGIT_9 = b"bo$\n09"
_LONGEST_RUN = 2**33
_LINE_LENGTH = 70
_CELLS_PER_WRITE = 2**22


def decode(body: bytes) -> tuple[Bitmap, tuple[int, int]]:
    """The live cells of a body made only of digits, b, o and $; and where their corner is."""
    text = np.frombuffer(body, np.uint8)
    left, top, right, bottom = _walk(text, Bitmap.empty(0, 0).words, 0, 0)
    if right < 0:
        raise LimitError(f"it has a run of more than {_LONGEST_RUN:,} cells, longer than any grid")
    if not right:
        return Bitmap.empty(0, 0), (0, 0)
    check_size("the pattern", right - left, bottom - top)
    cells = Bitmap.empty(right - left, bottom - top)
    _walk(text, cells.words, left, top)
    return cells, (left, top)


def encode(cells: Bitmap, stream: BinaryIO) -> None:
    rows = max(1, _CELLS_PER_WRITE // max(cells.width, 1))
    # No run takes more characters than it has cells. The rest is room for $ and line breaks.
    text = np.empty(2 * min(rows, cells.height) * (cells.width + 1) + _LINE_LENGTH, np.uint8)
    column = last_row = 0
    for top in range(0, cells.height, rows):
        bottom = min(top + rows, cells.height)
        length, column, last_row = _encode_rows(cells.words, top, bottom, last_row, column, text)
        stream.write(text[:length].data)
    stream.write(b"\n!\n" if column == _LINE_LENGTH else b"!\n")


@kernel
def _walk(text: Text, words: Words, left: int, top: int) -> tuple[int, int, int, int]:
    """Measure the live cells as (left, top, right, bottom), with right -1 for an absurd run.

    Unless `words` is empty, also draw them into it, with (left, top) as its corner.
    """
    x = y = count = 0
    min_x, min_y, max_x, max_y = 2**62, 2**62, 0, 0
    for character in text:
        if _DIGIT_0 <= character <= _DIGIT_9:
            count = 10 * count + character - _DIGIT_0
            if count > _LONGEST_RUN:
                return 0, 0, -1, 0
            continue
        run, count = max(count, 1), 0
        if character == _END_OF_ROW:
            x, y = 0, y + run
            continue
        if character == _ALIVE:
            min_x, min_y, max_x, max_y = min(min_x, x), min(min_y, y), max(max_x, x + run), y + 1
            if words.size:
                _draw_run(words, x - left, y - top, run)
        x += run
    return min_x, min_y, max_x, max_y


@inline
def _draw_run(words: Words, x: int, y: int, run: int) -> None:
    while run:
        piece = min(run, 64 - (x & 63))
        words[x >> 6, y] |= low_bits(piece) << Word(x & 63)
        x, run = x + piece, run - piece


@kernel
def _encode_rows(
    words: Words, top: int, bottom: int, last_row: int, column: int, text: Text
) -> tuple[int, int, int]:
    """Returns the length written, and the `column` and `last_row` to carry on from."""
    length, width = 0, 64 * len(words)
    for y in range(top, bottom):
        x, start = 0, _next_cell(words, 0, y, True)
        while start < width:
            end = _next_cell(words, start, y, False)
            length, column = _put(text, length, column, y - last_row, _END_OF_ROW)
            length, column = _put(text, length, column, start - x, _DEAD)
            length, column = _put(text, length, column, end - start, _ALIVE)
            x, start, last_row = end, _next_cell(words, end, y, True), y
    return length, column, last_row


@inline
def _next_cell(words: Words, x: int, y: int, alive: bool) -> int:
    """The first x from here on whose cell is `alive`, or else the end of the last strip."""
    for strip in range(x >> 6, len(words)):
        matching = words[strip, y] if alive else ~words[strip, y]
        if strip == x >> 6:
            matching &= ~((ONE << Word(x & 63)) - ONE)
        if matching:
            return 64 * strip + lowest_bit(matching)
    return 64 * len(words)


@inline
def _put(text: Text, length: int, column: int, count: int, symbol: int) -> tuple[int, int]:
    """Append one run, on a new line if it would not fit on this one."""
    if not count:
        return length, column
    digits = 0
    while count > 1 and count >= 10**digits:
        digits += 1
    if column + digits + 1 > _LINE_LENGTH:
        text[length] = _NEWLINE
        length, column = length + 1, 0
    for place in range(digits - 1, -1, -1):
        text[length + place] = _DIGIT_0 + count % 10
        count //= 10
    text[length + digits] = symbol
    return length + digits + 1, column + digits + 1
