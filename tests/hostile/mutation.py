"""Damage of the kinds that find faults in readers. FUZZ_ROUNDS makes the tests try more of it."""

import copy
import os
import re

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "40"))

NUMBERS = [b"0", b"1", b"-1", b"255", b"256", b"65536", b"4294967296", b"9" * 19, b"9" * 5000]
NUMBERS += [b"1e999", b"nan", b"0.5", b"", "\u0663".encode()]
TOKENS = [b"\n", b"\r", b"\0", b"\xff", b" ", b"#", b"$", b"!", b'"', b"<", b"[", b"{", b",", b"/"]
VALUES = [None, True, -1, 0, 1, 2**31, 2**63, 10**400, 0.5, -1e308, "", "x", "\ud800", [], [1], {}]
VALUES += [[0, 0], [-1, 2**62], [[]], {"a": 1}]


def mutated(data, draw):
    for _ in range(draw.choice([1, 1, 2, 4])):
        at = draw.randrange(len(data) + 1)
        end = at + draw.choice([1, 1, 3, 20])
        numbers, lines = list(re.finditer(rb"[0-9]+", data)), data.split(b"\n")
        number = draw.choice(numbers).span() if numbers else (at, at)
        one, other = draw.randrange(len(lines)), draw.randrange(len(lines))
        data = draw.choice(
            [
                data[:at] + data[end:],
                data[:at] + data[at:end] * draw.choice([2, 50]) + data[end:],
                data[:at] + draw.randbytes(1) + data[at + 1 :],
                data[:at] + draw.choice(TOKENS) + data[at:],
                data[:at],
                data[: number[0]] + draw.choice(NUMBERS) + data[number[1] :],
                data[: number[0]] + str(draw.randrange(12)).encode() + data[number[1] :],
                b"\n".join([*lines[:one], lines[other], *lines[one + 1 :]]),
                b"\n".join([*lines[:one], *lines[one + 1 :]]),
            ]
        )
    return data


def with_another_value(document, draw):
    """A copy of something read from JSON, with one value replaced or left out."""
    document = parent = copy.deepcopy(document)
    while True:
        key = draw.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
        if not (parent[key] and isinstance(parent[key], dict | list) and draw.random() < 0.85):
            break
        parent = parent[key]
    if draw.random() < 0.1:
        del parent[key]
    else:
        parent[key] = draw.choice(VALUES)
    return document


def with_other_items(array, draw):
    array = array.copy()
    items = array.reshape(-1).view("u1")
    for _ in range(draw.choice([1, 3, 30]) if items.size else 0):
        items[draw.randrange(items.size)] = draw.choice(
            [0, 1, 2, 127, 128, 255, draw.randrange(256)]
        )
    return array
