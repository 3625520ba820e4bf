"""Reading a user's table from TOML, so that each mistake is told with its file and its key."""

import re
import tomllib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated, Any, TypeVar
from unicodedata import combining, normalize

from pydantic import BaseModel, BeforeValidator, ValidationError

from gridarium.core.errors import FileError, LimitError, quote, suggest
from gridarium.core.files.source import Source
from gridarium.core.parsing.validation import first_mistake

NAME_PATTERN = "[a-z][a-z0-9_]{0,39}"

# The time that tomllib takes over a dotted key grows with the square of its number of parts.
_ENDLESS_KEY = re.compile(r"(?:\.[^.=,\n]++){60}")
_COMMENT = re.compile("#.*")
_FENCE = re.compile(r"^```\w*[ \t]*(?=\r?$)", re.MULTILINE)  # As copied from Markdown.
_SPACED_HEADING = re.compile(r"^[ \t]*+\[(\w++)\.(\w++(?: ++\w++)++) *\]", re.MULTILINE)
# Word processors and web pages put these before a value: a no-break space, or curly quotes.
_TYPESET_KEY = re.compile("^[^#\"'\n]*[\u00a0\u2018\u201c\u201d]", re.MULTILINE)

_AnySection = TypeVar("_AnySection", bound="Section")


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


Names = Annotated[list[str], BeforeValidator(_as_list)]
"""A list of names, of which one may also be written without brackets."""


class Section(BaseModel, strict=True, extra="forbid", allow_inf_nan=False, defer_build=True):
    """The keys under one heading of a file. Any other key is a mistake."""


class MistakeError(Exception):
    """A mistake at some key. Whoever is reading the table catches it, and names the file."""

    def __init__(self, key: str, reason: str) -> None:
        super().__init__(f"{key}: {reason}")


@contextmanager
def text_of(source: Source, setting: str, most_bytes: int) -> Iterator[str]:
    """The text of a setting's file. A mistake found in it becomes an error with its name."""
    if not isinstance(source.content, bytes):
        raise FileError(f"{setting} must be the name of a TOML file")
    if len(source.content) > most_bytes:
        megabytes = most_bytes // 2**20
        raise LimitError(f"{quote(source)} is over {megabytes} MB, the limit for {setting}")
    try:
        yield source.content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise FileError(f"{quote(source)} is not UTF-8 text; save it again as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise FileError(f"{quote(source)} is not valid TOML: {error}") from None
    except MistakeError as mistake:
        raise FileError(f"{quote(source)}: {mistake}") from None


def load(text: str) -> dict[str, Any]:
    """The values in some TOML. For two common slips, it names the cause where TOML would not."""
    if _ENDLESS_KEY.search(_COMMENT.sub("", text)):
        raise ValueError("a key has far too many parts")
    try:
        return tomllib.loads(_FENCE.sub("", text))
    except tomllib.TOMLDecodeError as error:
        if heading := _SPACED_HEADING.search(text):
            check_spelling(heading[1], heading[2], earlier_names=())
        if _TYPESET_KEY.search(text):
            advice = "it has curly quotes or no-break spaces, which must be plain ones"
            raise ValueError(f"{error}; {advice}") from None
        raise


def checked(model: type[_AnySection], values: Mapping[str, Any], heading: str) -> _AnySection:
    """The values under a heading, such as `materials.sand`, as a `model`."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        mistake = first_mistake(error, model)
    if mistake.is_unknown:
        raise MistakeError(heading, mistake.reason)
    inner_keys = [key for key in mistake.keys if key and isinstance(key, str)]
    path = ".".join([heading, *inner_keys])
    if mistake.is_missing:
        raise MistakeError(path, mistake.reason)
    raise MistakeError(f"{path} = {quote(mistake.value)}", mistake.reason)


def check_spelling(heading: str, name: str, earlier_names: Collection[str]) -> None:
    """Check that a name under a heading can also be that of a stat, a tool or a flag."""
    if re.fullmatch(NAME_PATTERN, name):
        return
    reason = "a name is up to 40 small letters (a to z), digits and _, with a letter first"
    respelled = _respelled(name)
    if respelled in earlier_names:
        reason += f"; did you mean {respelled!r}?"
    elif re.fullmatch(NAME_PATTERN, respelled):
        reason += f"; write it as {respelled!r}, here and wherever it is used"
    raise MistakeError(f"{heading}.{quote(name)}", reason)


def _respelled(name: str) -> str:
    """A name as the rules would have it: `Green Slime` and `GreenSlime` become `green_slime`."""
    unaccented = "".join(each for each in normalize("NFKD", name) if not combining(each))
    words = re.sub("(?<=[a-z])(?=[A-Z])", " ", unaccented).lower().replace("-", " ").split()
    return "_".join(words)


def advice_on(name: str, known: Collection[str]) -> str:
    """The end of a message about an unknown name. A mere respelling beats the nearest name."""
    letters = _respelled(name).replace("_", "")
    for each in known:
        if _respelled(each).replace("_", "") == letters:
            return f"names must match exactly, so write it as {quote(each)}"
    return suggest(name, known)
