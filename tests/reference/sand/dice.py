"""The engine's random numbers, in Python's own integers."""

CERTAIN = 2**32


def word(key, index):
    """Number `index` of the SplitMix64 stream that `key` names."""
    value = (key + ((index + 1) * 0x9E3779B97F4A7C15)) % 2**64
    value = ((value ^ (value >> 30)) * 0xBF58476D1CE4E5B9) % 2**64
    value = ((value ^ (value >> 27)) * 0x94D049BB133111EB) % 2**64
    return value ^ (value >> 31)


def roll(key, index):
    """A number from 0 to `CERTAIN` - 1."""
    return word(key, index) >> 32


def key_of(seed, step, number):
    """The key to the dice of one part of a step."""
    return word(word(word(seed, -1), step), number)


def odds(chance):
    """The number that a roll is below with this chance."""
    return round(chance * CERTAIN)


def bit(number, place):
    return ((number >> place) & 1) == 1


def left_or_right(luck):
    return 1 if bit(luck, 0) else -1


def in_coin_order(xs, key, y):
    """Some columns of a row, from the left or from the right."""
    return xs[::-1] if bit(roll(key, -1 - y), 0) else xs
