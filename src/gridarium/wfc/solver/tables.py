"""A model as kernels need it.

A set of options is a bitset, padded to whole blocks of 256. Up to one block, what fits beside a set
is looked up a byte at a time. Past that such a table would outgrow the cache, and propagation goes
from face to face instead.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import ONE, Word, Words
from gridarium.core.native.lanes import LANES, aligned_words
from gridarium.wfc.model.model import DOWN, LEFT, RIGHT, UP, Model

BLOCK = 64 * LANES
_LEAST_WEIGHT = 1e-12  # of the greatest. A weight of 0 is drawn only when nothing else fits.
_NO_INDICES, _NO_WORDS = np.zeros(0, np.int64), np.zeros(0, Word)


class Tables(NamedTuple):
    words: int
    """In a bitset."""
    weights: NDArray[np.float64]
    sums: NDArray[np.float64]
    """For each byte of a bitset and each value of it: the sum of w, and the sum of w log w."""
    fitting: Words = _NO_WORDS
    """For each byte and value, a block for each side: all that fits beside one of those options."""
    faces: Indices = _NO_INDICES
    """Four for each option."""
    first_link: Indices = _NO_INDICES
    linked: Indices = _NO_INDICES
    """The faces linked to face f are `linked[first_link[f] : first_link[f + 1]]`."""
    first_part: Indices = _NO_INDICES
    part_word: Indices = _NO_INDICES
    part_bits: Words = _NO_WORDS
    """Likewise, the words of the bitset of the options that have face f."""


def words_for(options: int) -> int:
    return -(-options // BLOCK) * LANES


def as_bitsets(flags: NDArray[np.bool_]) -> Words:
    """Along the last axis."""
    bitsets = np.zeros((*flags.shape[:-1], words_for(flags.shape[-1])), Word)
    packed = np.packbits(flags, axis=-1, bitorder="little")
    bitsets.view(np.uint8)[..., : packed.shape[-1]] = packed
    return bitsets


@lru_cache(4)
def tabulate(model: Model, weighted: bool) -> Tables:
    count, face_count = len(model.weights), int(model.faces.max()) + 1
    weights = np.ones(count)
    if weighted and model.weights.any():
        weights = np.maximum(model.weights / model.weights.max(), _LEAST_WEIGHT)
    sums = _by_byte(np.stack((weights, weights * np.log(weights)), axis=1), np.add)

    if count <= BLOCK:
        meets = np.zeros((face_count, face_count), bool)
        meets[tuple(model.links.T)] = True
        opposite = model.faces.T[[LEFT, UP, RIGHT, DOWN]]
        fits = as_bitsets(meets[:, opposite])[model.faces, range(4)]
        return Tables(LANES, weights, sums, _by_byte(fits, np.bitwise_or))

    words, options = words_for(count), np.arange(count)[:, None]
    parts, part_of = np.unique((model.faces * words + options // 64).ravel(), return_inverse=True)
    part_bits = np.zeros(parts.size, Word)
    np.bitwise_or.at(part_bits, part_of, (ONE << (options % 64).astype(Word)).repeat(4))
    every_face = np.arange(face_count + 1)
    return Tables(
        words,
        weights,
        sums,
        faces=model.faces.ravel(),
        first_link=model.links[:, 0].searchsorted(every_face),
        linked=model.links[:, 1].copy(),
        first_part=parts.searchsorted(every_face * words),
        part_word=parts % words,
        part_bits=part_bits,
    )


def _by_byte(items: NDArray[Any], combine: np.ufunc) -> NDArray[Any]:
    """For each eight items of 64-bit numbers, every combination of them, flattened."""
    eights = np.zeros((-(-len(items) // 8), 8, items[0].size), items.dtype)
    eights.reshape(-1, items[0].size)[: len(items)] = items.reshape(len(items), -1)
    table = aligned_words(eights.size * 32).view(items.dtype).reshape(len(eights), 256, -1)
    table[:, 0] = 0
    for bit in range(8):
        combine(table[:, : 1 << bit], eights[:, bit, None], out=table[:, 1 << bit : 2 << bit])
    return table.ravel()
