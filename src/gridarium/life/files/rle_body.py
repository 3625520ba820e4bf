"""Checking the body of an RLE file, and reducing the letters that people use in it to b and o.

The same letters mean different things in different files. `B` is a shouted b in one, and a third
state in another. `s` is a live cell in one, and part of the word "oops" in another. So a letter is
judged by those around it, and a body that may be prose or have more than two states is refused.
"""

import re
from typing import NamedTuple

from gridarium.core.errors import FileError, quote, warn
from gridarium.life.files.text import error_at, place_in

_EXAMPLE = "RLE looks like 'bo$2bo$3o!'"

# Some authors mark special live cells with other letters. x and y are usual for that. These are
# the rest of those that Golly reads as alive, and z, which it skips.
_DOUBTFUL = "pqrstuvwz"
# States from 25 up are spelled with two letters: pA, pB and so on.
_STATE_PREFIXES = "pqrstuvwxyz"
_TWO_LETTER_STATE = rf"[{_STATE_PREFIXES}]\s*[A-X]"
_WORD = re.compile(r"(?<!\S)[A-Za-z.]++(?!\S)")
# In runs, live cells side by side share one letter and a count. In a word they do not.
_SYLLABLE = re.compile(f"[AOo-z][{_DOUBTFUL}]|[{_DOUBTFUL}][o-z]")
# This is a count that is all zeros. The 0 comes first, which is far quicker to find.
_RUN_OF_NO_CELLS = re.compile(rb"0(?<![0-9]0)0*[bo$]")


class Alphabet(NamedTuple):
    """The letters that a body may use for its cells."""

    dead: str
    alive: str


TWO_STATES = Alphabet(dead="b.B", alive="oAOxy" + _DOUBTFUL)
LIFE_HISTORY = Alphabet(dead="b.BD", alive="oACE")  # Its state F is a wall, which Life lacks.


def plain_runs(text: str, header: re.Match[str] | None, alphabet: Alphabet, name: str) -> bytes:
    """The body of a text without comments, spelled with digits, b, o and $ alone.

    The body reaches from the header, if there is one, to the first ! or the end of the text.
    """
    start = header.end() if header else 0
    body, closing, _ = text[start:].partition("!")
    doubtful = [letter for letter in _DOUBTFUL if letter in body]

    stray = _first_stray(body, alphabet)
    if not stray and doubtful:
        stray = _first_word(body, width=int(header["width"]) if header else 0)
    if stray:
        reason = _why_refused(stray[0]) if header else "not a pattern"
        raise error_at(text, start + stray.start(), f"{reason}; {_EXAMPLE}")
    if not header and not _has_a_row_of_cells(body, is_closed=bool(closing)):
        raise FileError(f"not a pattern: it has no header and no row of cells; {_EXAMPLE}")

    letters = alphabet.dead + alphabet.alive
    plain_letters = ("b" * len(alphabet.dead)) + ("o" * len(alphabet.alive))
    spelling = bytes.maketrans(letters.encode(), plain_letters.encode())
    plain = body.encode().translate(spelling, delete=b" \n")
    if _RUN_OF_NO_CELLS.search(plain):
        raise FileError(f"it has a run of 0 cells; {_EXAMPLE}")
    if doubtful:
        first_use = min(body.index(letter) for letter in doubtful)
        place = place_in(text, start + first_use)
        used = " or ".join(map(quote, doubtful))
        warn(f"{quote(name)}: {place}: a live cell is usually 'o'; each {used} was read as alive")
    return plain


def _first_stray(body: str, alphabet: Alphabet) -> re.Match[str] | None:
    """The first thing in a body that is not a run of dead or live cells, if any."""
    forms = [rf"[^0-9${alphabet.dead}{alphabet.alive} \n]"]
    if alphabet == TWO_STATES:
        if any(prefix in body for prefix in _STATE_PREFIXES):
            forms.append(_TWO_LETTER_STATE)
        if "." in body or "A" in body:
            # Those two are from the alphabet for many states, in which B and O are states too.
            forms.append("[BO]")
    if "b" in body:
        forms.append(r"\.\.\.")  # Someone left part of it out.
    for form in forms:
        if stray := re.search(form, body):
            return stray
    return None


def _first_word(body: str, width: int) -> re.Match[str] | None:
    """The first group of letters that reads more like prose than like runs, if any."""
    only_word = _WORD.fullmatch(body.strip())
    if only_word and len(only_word[0]) == width:
        return None  # It is one row, letter by letter, as the header's width bears out.
    for word in _WORD.finditer(body):
        if _SYLLABLE.search(word[0]):
            return word
    return None


def _why_refused(stray: str) -> str:
    """The reason to give for a letter, a state or a word that was found among the cells."""
    is_state = re.fullmatch(f"[A-X]|{_TWO_LETTER_STATE}", stray)
    what = "is a third state, and Life has two" if is_state else "cannot be read"
    return f"{quote(stray)} {what}"


def _has_a_row_of_cells(body: str, is_closed: bool) -> bool:
    """Whether a body is clearly RLE even without a header."""
    has_live_cell = re.search(f"[oOA]|[0-9][{_DOUBTFUL}]", body)
    return bool(has_live_cell) and (is_closed or "$" in body)
