"""Random numbers as a hash of where and when they are needed.

A kernel derives a key from the seed and, say, the step and the cell, and hashes it. There is no
state to share between threads or to save in a snapshot, and the order of work cannot change the
outcome. The hash is the output function of SplitMix64 (Steele, Lea and Flood, 2014).
"""

from gridarium.core.bits import Word
from gridarium.core.kernel import inline

_GOLDEN_RATIO = Word(0x9E3779B97F4A7C15)


@inline
def random_word(key: Word, index: int) -> Word:
    """Word number `index` of the stream that `key` names. It serves as a key in its turn."""
    word = key + (Word(index) + Word(1)) * _GOLDEN_RATIO
    word = (word ^ (word >> Word(30))) * Word(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> Word(27))) * Word(0x94D049BB133111EB)
    return word ^ (word >> Word(31))
