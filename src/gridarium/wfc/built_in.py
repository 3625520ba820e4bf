"""The built-in samples, and how a world keeps hold of the one that it started from.

A later release may redraw a sample or drop it. A world therefore carries the sample's file along
with its name, and so does a snapshot, so that no stored run depends on what `samples/` holds now.
"""

from functools import lru_cache
from pathlib import Path
from typing import Self

from gridarium.core.files.source import Source
from gridarium.core.snapshots.reading import Snapshot
from gridarium.wfc.files.samples import read_with_its_files
from gridarium.wfc.settings import PRESETS

SAMPLES = Path(__file__).with_name("samples")

STATE_KEY = "built_in_sample"
"""The name under which a snapshot's state holds the file."""


class BuiltInSample(Source):
    """The name of a preset, with the file that it stood for when the world began.

    Its `content` is None, as a built-in name's always is, so the world still knows its preset.
    """

    file: bytes

    def __new__(cls, name: str, file: bytes = b"") -> Self:
        sample = super().__new__(cls, name)
        sample.file = file
        return sample


def with_todays_file(sample: Source) -> Source:
    """The sample of a new world. A bare built-in name is given the file that it now stands for."""
    if sample.content is not None or isinstance(sample, BuiltInSample):
        return sample
    file = file_in_folder(SAMPLES, sample)
    assert file is not None, "every preset has a file"
    return BuiltInSample(sample, file)


def with_saved_file(sample: Source | None, snapshot: Snapshot) -> Source:
    """The sample of a restored world. A built-in name is given the file that the snapshot holds."""
    if sample is not None and sample.content is not None:
        return sample
    if sample is None or not snapshot.has(STATE_KEY):
        raise snapshot.damaged("it lacks its sample")
    file = snapshot.content(STATE_KEY)
    if sample.lower() in PRESETS:
        return BuiltInSample(sample, file)
    return Source(sample, file)  # The preset has been dropped, so it is now a file like any other.


@lru_cache(32)
def file_in_folder(folder: Path, name: str) -> bytes | None:
    """The file of the sample of this name, if there is one. A tileset comes with its pictures."""
    for path in folder.iterdir():
        if path.stem == name.lower() and path.is_file():
            content = read_with_its_files(path).content
            assert isinstance(content, bytes)
            return content
    return None
