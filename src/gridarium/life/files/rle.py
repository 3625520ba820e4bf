"""RLE files as people really save and paste them. docs/formats.md lists what is forgiven.

Whatever cannot be read for certain is refused with its line number, never skipped.
"""

import re
from pathlib import Path
from typing import NamedTuple

from gridarium.core.errors import FileError, quote, warn
from gridarium.core.files.writing import atomic_write
from gridarium.life.files import runs
from gridarium.life.files.text import error_at, to_bytes
from gridarium.life.pattern import Pattern
from gridarium.life.rules.notation import parse_rule

_ANY_LINE = re.MULTILINE | re.IGNORECASE
_COMMENT = re.compile(r"#(?:(?<=^#)|(?<=\s#)).*", re.MULTILINE)
_HEADER = re.compile(
    r"\bx *= *(?P<width>[0-9]{1,19})[ ,;]*y *= *(?P<height>[0-9]{1,19})(?![0-9])[ ,;]*"
    # A rule takes the rest of the line, unless the cells were pasted onto that line too.
    r"(?:\s*rule *= *+(?P<rule>[^$!\n]*+$|[^\s$!]+(?= )))?",
    _ANY_LINE,
)
# What may not be passed over as prose before the header, and why.
_NOT_PROSE = {
    r"rule *=": "the rule belongs on the header's line, after x and y",
    r"^(?=[0-9bo.$! ]*$)[^!\n]*[bo$][$!]|^[0-9bo ]+\$[0-9bo$ ]*$": "cells come after the header",
    r"^ *[0-9]+[ .:|]*\Z": "line numbers would be read as counts; copy it without them",
}
_RULE_COMMENT = re.compile(r"#r +(.*)|#[rR] *([BbSs]?[0-9]*/.*|[Bb][0-9].*)")
_MORE_CELLS = re.compile(r"^[0-9bo]*\$[0-9bo$]*(!|$)", re.MULTILINE)
_POSITION = r"(-?[0-9]{1,4000})[ ,]+(-?[0-9]{1,4000})(?!\S)"


class _Alphabet(NamedTuple):
    dead: str
    alive: str


_TWO_STATES = _Alphabet("b.B", "oAOxy")
_HISTORY = _Alphabet("b.BD", "oACE")  # Its state F is a wall, which Life does not have.


class _Notes(NamedTuple):
    """What the lines that start with # have to say."""

    comments: tuple[str, ...]
    rule: str | None
    golly_position: tuple[int, int] | None
    plane_position: tuple[int, int] | None
    generation: int


def has_header(text: str) -> bool:
    return bool(_HEADER.search(_COMMENT.sub("", re.sub(r"^ *!.*", "", text, flags=re.MULTILINE))))


def write_rle(pattern: Pattern, path: Path) -> None:
    cells = pattern.sparse()
    x, y, width, height = cells.bounds
    generation = f" Gen={pattern.generation}" if pattern.generation else ""
    header = f"x = {width}, y = {height}, rule = {pattern.rule}{pattern.shape or ''}"
    with atomic_write(path) as stream:
        stream.write(to_bytes([f"#CXRLE Pos={x},{y}{generation}", *pattern.comments, header]))
        runs.encode(cells, stream)


def read_rle(text: str, name: str) -> Pattern:
    if not text or text.isspace():
        raise FileError("the file is empty")
    notes = _read_notes(text)
    bare = _COMMENT.sub("", text)  # Its lines keep their numbers.
    header = _HEADER.search(bare)
    for form, reason in _NOT_PROSE.items():
        if header and (lost := re.search(form, bare[: header.start()], _ANY_LINE)):
            raise error_at(bare, lost.start(), reason)
    if not bare.strip() and (hidden := _HEADER.search(text)):
        raise error_at(
            text, hidden.start(), "the pattern is inside a # comment; restore its line breaks"
        )

    rule_text = (header and (header["rule"] or "").strip(" ,;")) or notes.rule or ""
    rule_text, history = re.subn("(?i)^lifehistory", "Life", rule_text)
    rule, shape = parse_rule(rule_text) if rule_text else (None, None)
    body = _body(bare, header, _HISTORY if history else _TWO_STATES, name)
    if history:
        warn(f"{quote(name)} is in LifeHistory; it was read as Life, without its marked cells")

    cells = runs.decode(body)
    frame = (int(header["width"]), int(header["height"])) if header else (0, 0)
    position = notes.golly_position or (None if shape else notes.plane_position)
    return Pattern(cells, frame, position, rule, shape, notes.generation, notes.comments)


def _read_notes(text: str) -> _Notes:
    comments, rule, golly_position, plane_position, generation = [], None, None, None, 0
    for index, found in enumerate(_COMMENT.finditer(text)):
        line = found[0].rstrip()
        if line.startswith("#CXRLE"):
            if index == 0:  # As in Golly, it counts nowhere else.
                golly_position, generation = _read_extended(text, found.start(), line)
        elif named := _RULE_COMMENT.fullmatch(line):
            rule = named[1] or named[2]
        elif position := re.fullmatch(rf"#[PR]\s+{_POSITION}", line):
            plane_position = int(position[1]), int(position[2])
        else:
            comments.append(line)
    return _Notes(tuple(comments), rule, golly_position, plane_position, generation)


def _read_extended(text: str, offset: int, line: str) -> tuple[tuple[int, int] | None, int]:
    position = re.search(rf"Pos *= *{_POSITION}", line)
    generation = re.search(r"Gen *= *([0-9][0-9,]{0,3999})(?!\S)", line)
    if ("Pos" in line and not position) or ("Gen" in line and not generation):
        raise error_at(text, offset, "expected a line like '#CXRLE Pos=-10,5 Gen=100'")
    corner = (int(position[1]), int(position[2])) if position else None
    return corner, int(generation[1].replace(",", "")) if generation else 0


def _body(bare: str, header: re.Match[str] | None, alphabet: _Alphabet, name: str) -> bytes:
    """The cells from the header to the closing !, spelled with digits, b, o and $ alone."""
    start = header.end() if header else 0
    end = bare.find("!", start)
    closed = end >= 0
    body = bare[start : end if closed else None]
    example = "RLE looks like 'bo$2bo$3o!'"
    letters = alphabet.dead + alphabet.alive
    stray = re.search(rf"[^0-9${letters} \n]", body)
    # Beside . and A, the multi-state alphabet, these letters are not a shouted b and o.
    if not stray and alphabet is _TWO_STATES and ("." in body or "A" in body):
        stray = re.search("[BO]|(?<=[xy])A", body)
    if not stray and "b" in body:
        stray = re.search(r"\.\.\.", body)  # Someone left part of it out.
    if stray:
        what = "is a third state, and Life has two" if "A" <= stray[0] <= "X" else "cannot be read"
        reason = f"{quote(stray[0])} {what}" if header else "not a pattern"
        raise error_at(bare, start + stray.start(), f"{reason}; {example}")
    if not header and not (re.search("[oOA]", body) and (closed or "$" in body)):
        raise FileError(f"not a pattern: it has no header and no row of cells; {example}")

    plain = b"b" * len(alphabet.dead) + b"o" * len(alphabet.alive)
    symbols = body.encode().translate(bytes.maketrans(letters.encode(), plain), delete=b" \n")
    if re.search(rb"0(?<![0-9]0)0*[bo$]", symbols):
        raise FileError(f"it has a run of 0 cells; {example}")
    if not closed:
        warn(f"{quote(name)} has no closing '!', so it may be cut short")
    elif _HEADER.search(bare, end) or _MORE_CELLS.search(bare, end):
        warn(f"{quote(name)} holds more than one pattern; only the first was read")
    return symbols
