"""What the readers of patterns share: text as people paste it, and errors that point into it."""

import re
from collections.abc import Iterable

import numpy as np

from gridarium.core.errors import FileError, quote
from gridarium.core.geometry.bounds import Indices
from gridarium.life.rules.notation import parse_rule
from gridarium.life.rules.rule import Rule, Shape

PAIR = r" *([-+]?[0-9]{1,18})[ ,]+([-+]?[0-9]{1,18}) *"
"""An x and a y."""

_WRAPPING = re.compile(r"\[/?(?i:code)\]|```[a-z]*$|```|\u200b|\ufeff|\x1a", re.MULTILINE)
_ODD_SPACE = re.compile(r"[^\S\n ]")


def unwrapped(data: bytes) -> str:
    """With plain line ends and spaces, and without a forum's tags. Lines keep their numbers."""
    # Bytes that are not UTF-8 can only be in comments, and are written back as they were.
    text = data.decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n").replace("\r", "\n")
    return _ODD_SPACE.sub(" ", _WRAPPING.sub("", text))


def error_at(text: str, offset: int, reason: str) -> FileError:
    start = text.rfind("\n", 0, offset) + 1
    line = text[max(start, offset - 30) : offset + 30].partition("\n")[0]
    number = text.count("\n", 0, offset) + 1
    return FileError(f"line {number}, {quote(line.strip())}: {reason}")


def pairs_in(text: str) -> Indices:
    """A row for each `PAIR`, from text that is known to hold nothing else."""
    return np.fromstring(text.replace(",", " ").strip(), np.int64, sep=" ").reshape(-1, 2)


def stated_rule(text: str) -> tuple[Rule | None, Shape | None]:
    """From the last #R line."""
    rules = re.findall(r"^ *#R *(\S.*)", text, re.MULTILINE)
    return parse_rule(rules[-1].strip()) if rules else (None, None)


def to_bytes(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode("utf-8", "surrogateescape")
