"""Which cell is decided next.

A cell's rank is one word: how open the cell is, then a random number to break ties, then its index.
The ranks are the leaves of a tree in which each node holds the lesser of its two children, so the
root names the next cell. Unlike a heap, the tree follows from the cells alone.
"""

import math
from typing import NamedTuple, get_args

from gridarium.core.native.bits import ALL, Word, lowest_bit, popcount, set_bits, signed
from gridarium.core.native.kernel import inline
from gridarium.core.native.random import random_word
from gridarium.core.native.window import WINDOW
from gridarium.wfc.settings import Order
from gridarium.wfc.solver.tables import Tables
from gridarium.wfc.solver.wave import UNTOUCHED, Wave, byte_entry, filled_bytes

ORDERS: tuple[str, ...] = get_args(Order)
_ENTROPY, _FEWEST, SCANLINE = range(3)

DECIDED = ALL
_CELL_BITS, _TIE_BITS = 22, 16
_ENTROPY_UNITS = 2**22


class Ranking(NamedTuple):
    order: int
    key: Word
    overhang: int
    """The cells of the output past the last column and row of patterns, which those decide too."""


@inline
def next_cell(wave: Wave) -> int:
    return signed(wave.ranks[1] & Word(2**_CELL_BITS - 1))


class Survey(NamedTuple):
    """Of a cell's options."""

    options: int
    weight: float
    logs: float
    """The sum of w log w."""
    one: int
    """Any one of them."""


@inline
def survey(wave: Wave, tables: Tables, cell: int) -> Survey:
    options, weight, logs, entry = 0, 0.0, 0.0, 0
    for first in range(0, 8 * tables.words, WINDOW):
        for byte in set_bits(filled_bytes(wave, tables.words, cell, first)):
            entry = byte_entry(wave, tables.words, cell, first + byte)
            options += popcount(Word(entry & 255))
            weight += tables.sums[Word(2 * entry)]
            logs += tables.sums[Word(2 * entry + 1)]
    return Survey(options, weight, logs, 8 * (entry >> 8) + lowest_bit(Word(entry)))


@inline
def rank_touched(wave: Wave, tables: Tables, ranking: Ranking) -> None:
    tally = wave.tallies[0]
    for i in range(tally["touched"]):
        cell = signed(wave.touched[Word(i)])
        wave.standing[Word(cell)] = UNTOUCHED
        left = survey(wave, tables, cell)
        is_decided = left.options == 1
        if is_decided != (wave.chosen[Word(cell)] >= 0):
            area = _area(wave, ranking, cell) if ranking.overhang else 1
            tally["decided"] += area if is_decided else -area
        wave.chosen[Word(cell)] = left.one if is_decided else -1
        _set_rank(wave, cell, DECIDED if is_decided else _rank(ranking, cell, left))
    tally["touched"] = 0


@inline
def _area(wave: Wave, ranking: Ranking, cell: int) -> int:
    is_last_column = (cell + 1) % wave.width == 0
    is_last_row = cell >= wave.width * (wave.height - 1)
    return (1 + ranking.overhang * is_last_column) * (1 + ranking.overhang * is_last_row)


@inline
def _rank(ranking: Ranking, cell: int, left: Survey) -> Word:
    if ranking.order == SCANLINE:
        return Word(cell)
    openness = left.options
    if ranking.order == _ENTROPY:
        openness = int(_ENTROPY_UNITS * max(math.log(left.weight) - left.logs / left.weight, 0.0))
    tie = random_word(ranking.key, cell) >> Word(64 - _TIE_BITS)
    return (Word(openness) << Word(_TIE_BITS) | tie) << Word(_CELL_BITS) | Word(cell)


@inline
def _set_rank(wave: Wave, cell: int, rank: Word) -> None:
    node = wave.ranks.size // 2 + cell
    while node and wave.ranks[Word(node)] != rank:
        wave.ranks[Word(node)] = rank
        rank = min(rank, wave.ranks[Word(node ^ 1)])
        node >>= 1
