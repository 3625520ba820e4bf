"""Telling a pattern's format by its content."""

import re
from collections.abc import Callable

from gridarium.core.errors import FileError, GridariumError, quote
from gridarium.life.files.apgcode import APGCODE, read_apgcode
from gridarium.life.files.coordinates import LIFE_106, read_life_106
from gridarium.life.files.drawings import LIFE_105, read_life_105, read_plaintext
from gridarium.life.files.macrocell import MACROCELL, read_macrocell
from gridarium.life.files.rle import has_header, read_rle
from gridarium.life.files.text import PAIR, unwrapped
from gridarium.life.pattern import Pattern

_BY_HEADING = {LIFE_105: read_life_105, LIFE_106: read_life_106, MACROCELL: read_macrocell}
_NOT_READ = {
    r"<[!a-zA-Z]": "a web page, not a pattern",
    r".PNG|GIF8|...\udce0..JFIF": "a picture",
    r"PK\x03\x04": "a zip archive or a snapshot (which `resume` and `load` open)",
}


def read_text(data: bytes, name: str) -> Pattern:
    text = unwrapped(data)
    try:
        reader = _reader_for(text)
        return reader(text) if reader else read_rle(text, name)
    except GridariumError as error:
        raise type(error)(f"{quote(name)}: {error}") from None


def _reader_for(text: str) -> Callable[[str], Pattern] | None:
    """None for RLE, which also explains whatever is no pattern at all."""
    beginning = text.lstrip()[:4096]
    for heading, reader in _BY_HEADING.items():
        if beginning.lower().startswith(heading.lower()):
            return reader
    if "\0" not in text[:64] and has_header(text):
        return None
    for form, what in _NOT_READ.items():
        if re.match(form, beginning):
            raise FileError(
                f"this is {what}; Life reads RLE, macrocell, plaintext, Life 1.05, 1.06 and .npy"
            )
    if "\0" in beginning:
        raise FileError("this is not a pattern in plain text; if it is UTF-16, save it as UTF-8")

    body = re.sub(r"^ *[!#].*", "", text, flags=re.MULTILINE).strip()
    first_line = body.partition("\n")[0]
    if APGCODE.fullmatch(text.strip()):
        return read_apgcode
    if re.fullmatch(PAIR, first_line):
        return read_life_106
    if "$" not in body and (re.fullmatch(r"[.oO*]+ *", first_line) or beginning.startswith("!")):
        return read_life_105 if re.search(r"^ *#[PR]", text, re.MULTILINE) else read_plaintext
    return None
