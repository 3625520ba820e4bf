"""Reading back the snapshot of a user's world, so that one which will not open is known at once.

None of the world's own hooks is called, since `_setup` may be slow, or may write files.
"""

from pathlib import Path

import numpy as np

from gridarium.core.errors import GridariumError, collecting_warnings, quote, warn
from gridarium.core.files.source import Source
from gridarium.core.settings.model import Settings
from gridarium.core.snapshots.reading import open_snapshot


def warn_unless_it_opens(path: Path, settings: Settings) -> None:
    try:
        with collecting_warnings(), open_snapshot(path) as snapshot:
            snapshot._check_members()
            read_back = snapshot.settings(type(settings))
    except GridariumError as error:
        warn(f"the snapshot {quote(str(path))} is saved, but will not open: {error}")
        return
    for name, value in settings:
        other = getattr(read_back, name)
        if _has_content(value) and not _has_content(other):
            warn(f"{name} is too large for a snapshot to hold, so {quote(str(path))} may not open")
        elif not np.all(value == other):
            warn(f"a snapshot cannot hold {name} {quote(value)}: it comes back as {quote(other)}")


def _has_content(value: object) -> bool:
    return isinstance(value, Source) and value.content is not None
