"""Tuples and lists as people type them: 1,2 or (1, 2) or 1x2."""

import ast
import re
from collections.abc import Collection
from contextlib import suppress
from typing import Any

_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_NOT_A_LITERAL = (ValueError, TypeError, SyntaxError, MemoryError, RecursionError)
_BETWEEN_NUMBERS = re.compile(r"\s*x\s*|\s+")


def items_in(text: str, are_numbers: bool) -> list[Any]:
    """The items that some text lists. They are left for the caller to check."""
    text = text.strip()
    if text[:1] in _BRACKETS:
        with suppress(*_NOT_A_LITERAL):
            value = ast.literal_eval(text)
            return list(value) if isinstance(value, tuple | list | set) else [value]
        if text.endswith(_BRACKETS[text[0]]):  # Its words may have no quotes.
            text = text[1:-1].strip()
    if not text:
        return []
    if are_numbers and "," not in text:
        return _BETWEEN_NUMBERS.split(text)
    return [item.strip() for item in text.removesuffix(",").split(",")]


def as_list_text(items: Collection[Any]) -> str:
    """Some items as they would be typed, in a form that `items_in` reads back."""
    ordered = sorted(items, key=repr) if isinstance(items, set | frozenset) else list(items)
    words = [str(item) for item in ordered]
    text = ", ".join(words)
    is_flat = all(isinstance(item, str | int | float) for item in ordered)
    if words and is_flat and items_in(text, are_numbers=False) == words:
        return text
    return repr(tuple(ordered))


def split_outside_brackets(text: str) -> list[str]:
    """The parts of some text between those commas that are in no brackets."""
    parts = [""]
    depth = 0
    for letter in text:
        depth += (letter in _BRACKETS) - (letter in _BRACKETS.values())
        if letter == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += letter
    return parts
