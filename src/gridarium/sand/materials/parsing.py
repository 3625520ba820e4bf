"""From the text of one TOML file to its headings."""

from typing import Any

from pydantic import Field, ValidationError

from gridarium.core.errors import quote
from gridarium.core.files.toml import MistakeError, Section, load
from gridarium.core.parsing.validation import first_mistake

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
    try:
        return File.model_validate(load(text))
    except ValidationError as error:
        mistake = first_mistake(error, File)
    if mistake.is_unknown:
        raise MistakeError("at the top", mistake.reason)
    names = [key for key in mistake.keys if key and isinstance(key, str)]
    path = ".".join(names)
    raise MistakeError(f"{path} = {quote(mistake.value)}", _HEADING_ADVICE[names[0]])
