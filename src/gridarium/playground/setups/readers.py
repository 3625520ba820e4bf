"""Which worlds read a file, and how plainly it belongs to one of them."""

import re
from typing import NamedTuple

from gridarium.core.errors import FileError, quote
from gridarium.core.files.kinds import Claim, extension_by_content, extension_by_name
from gridarium.core.files.source import Source
from gridarium.core.limits import Allowance
from gridarium.playground.setups.menu import WorldMenu

PASTED = "pasted.rle"
"""The page's name for pasted text of any kind."""
ANY_TEXT = ".txt"

_SNAPSHOT = ".npz"
_KINDS_OF_DOWNLOAD = (".png", ".gif", ".npy")
# A download has its world's name, to which a browser may add a number: `life (2).png`.
_DOWNLOAD = re.compile(r"(?P<world>\w+?)( ?\(\d+\)|[-_ ]\d+)?\.\w+")


class Reader(NamedTuple):
    """A world that reads files of some kind."""

    world: str
    setting: str
    """The setting that takes the file."""
    claim: Claim


def true_extension(upload: Source, menu: WorldMenu) -> str | None:
    """The extension that a file ought to have, or None if nothing tells."""
    assert isinstance(upload.content, bytes)
    if by_content := extension_by_content(upload.content):
        return by_content
    if upload == PASTED:
        return ANY_TEXT
    known = {extension for name in menu.names for extension in menu.settings_model(name).opens}
    by_name = extension_by_name(upload, {*known, _SNAPSHOT})
    if by_name == _SNAPSHOT:
        raise FileError(f"{quote(upload)} is not a snapshot, or is cut short")
    return by_name


def saver_of(upload: Source, menu: WorldMenu) -> str | None:
    """The world whose downloads are named as this file is, if any."""
    match = _DOWNLOAD.fullmatch(upload)
    return match["world"] if match and match["world"] in menu.names else None


def readers_of(
    upload: Source, extension: str | None, menu: WorldMenu, allowance: Allowance
) -> list[Reader]:
    """The worlds that may read a file, in the menu's order. Any may, if its kind is unknown."""
    saver = saver_of(upload, menu)
    readers = []
    for name in menu.names:
        model = menu.settings_model(name)
        setting = model._setting_for(upload, extension, allowance)
        if not (setting and model.opens):
            continue
        claim = model._claim_on(upload, allowance)
        if saver and claim in (Claim.NONE, Claim.LIKELY):  # Its name says more than a likeness.
            claim = Claim.LIKELY if name == saver else Claim.NONE
        if name == saver and setting != model.argument and extension in _KINDS_OF_DOWNLOAD:
            claim = Claim.NOT_ITS_OWN  # Rabbits' own picture is no map of terrain, say.
        readers.append(Reader(name, setting, claim))
    return [reader for reader in readers if reader.claim != Claim.NOT_ITS_OWN] or readers
