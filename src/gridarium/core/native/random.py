"""Random numbers as a hash of where and when they are needed.

A kernel derives a key from the seed and, say, the step and the cell, and hashes it. There is no
state to share between threads or to save in a snapshot, and the order of work cannot change the
outcome. The hash is the output function of SplitMix64 (Steele, Lea and Flood, 2014).
"""

import numpy as np

from gridarium.core.native.bits import Word, Words, signed
from gridarium.core.native.kernel import inline, kernel

_GOLDEN_RATIO = Word(0x9E3779B97F4A7C15)


@inline
def random_word(key: Word, index: int) -> Word:
    """Word number `index` of the stream that `key` names. It serves as a key in its turn."""
    word = key + ((Word(index) + Word(1)) * _GOLDEN_RATIO)
    word = (word ^ (word >> Word(30))) * Word(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> Word(27))) * Word(0x94D049BB133111EB)
    return word ^ (word >> Word(31))


@inline
def random_below(word: Word, count: int) -> int:
    """A number from 0 to `count` - 1, made from a random word, for a count up to 2^32."""
    fraction = word >> Word(32)  # This many 2^32ths.
    return signed((fraction * Word(count)) >> Word(32))


def keys_for(seed: int, step: int, count: int) -> Words:
    """A key for each of the random parts of one step."""
    keys = np.empty(count, Word)
    _fill_keys(Word(seed), step % 2**63, keys)
    return keys


@kernel
def _fill_keys(seed: Word, step: int, keys: Words) -> None:
    # The seed is hashed first. Otherwise two seeds that differ by the golden ratio would give
    # one history, shifted in time.
    step_key = random_word(random_word(seed, -1), step)
    for index in range(keys.size):
        keys[index] = random_word(step_key, index)
