"""From the text of one TOML file to its headings."""

import re
import tomllib
from typing import Any

from pydantic import Field, ValidationError

from gridarium.core.errors import quote
from gridarium.core.parsing.validation import first_mistake
from gridarium.sand.materials.checks import MistakeError, check_new_name
from gridarium.sand.materials.table import Section

# The time that tomllib takes over a dotted key grows with the square of its number of parts.
_ENDLESS_KEY = re.compile(r"(?:\.[^.=,\n]++){60}")
_COMMENT = re.compile("#.*")
_FENCE = re.compile(r"^```\w*[ \t]*(?=\r?$)", re.MULTILINE)  # As copied from Markdown.
_SPACED_HEADING = re.compile(r"^[ \t]*+\[materials\.(\w++(?: ++\w++)++) *\]", re.MULTILINE)
# Word processors and web pages put these before a value: a no-break space, or curly quotes.
_TYPESET_KEY = re.compile("^[^#\"'\n]*[\u00a0\u2018\u201c\u201d]", re.MULTILINE)
_HEADING_ADVICE = {
    "materials": "each material goes under a heading like [materials.sand]",
    "reactions": "each reaction goes under the heading [[reactions]]",
}


class File(Section):
    """The headings of one file. What is under each is checked once the files are combined."""

    materials: dict[str, dict[str, Any]] = Field(default_factory=dict)
    reactions: list[dict[str, Any]] = Field(default_factory=list)


def parse(text: str) -> File:
    """The headings of a file. Raises ValueError if the text is not TOML."""
    if _ENDLESS_KEY.search(_COMMENT.sub("", text)):
        raise ValueError("a key has far too many parts")
    try:
        return File.model_validate(_load(text))
    except ValidationError as error:
        mistake = first_mistake(error, File)
    if mistake.is_unknown:
        raise MistakeError("at the top", mistake.reason)
    names = [key for key in mistake.keys if key and isinstance(key, str)]
    path = ".".join(names)
    raise MistakeError(f"{path} = {quote(mistake.value)}", _HEADING_ADVICE[names[0]])


def _load(text: str) -> dict[str, Any]:
    """The values in some TOML. For two common slips, it names the cause where TOML would not."""
    try:
        return tomllib.loads(_FENCE.sub("", text))
    except tomllib.TOMLDecodeError as error:
        if heading := _SPACED_HEADING.search(text):
            check_new_name(heading[1], earlier_names=(), tags=())
        if _TYPESET_KEY.search(text):
            advice = "it has curly quotes or no-break spaces, which must be plain ones"
            raise ValueError(f"{error}; {advice}") from None
        raise
