"""Upgrading a snapshot of format 1, which named a built-in sample without holding it.

`format_1_samples/` is a copy of the samples as they were while that format was written. Stored runs
depend on its every pixel, so it must never change. The samples in `wfc/samples/` may.
"""

from pathlib import Path

from gridarium.core.snapshots.layout import Upgrade
from gridarium.core.snapshots.reading import Snapshot
from gridarium.wfc.built_in import STATE_KEY, file_in_folder
from gridarium.wfc.settings import WfcSettings

FROZEN_SAMPLES = Path(__file__).with_name("format_1_samples")


def from_format_1(snapshot: Snapshot) -> Upgrade:
    """Add the built-in sample, if the snapshot names one."""
    sample = snapshot.settings(WfcSettings).sample
    if sample is None or sample.content is not None:
        return Upgrade()
    file = file_in_folder(FROZEN_SAMPLES, sample)
    if file is None:  # The snapshot is damaged, and the world will say so.
        return Upgrade()
    return Upgrade(state={STATE_KEY: file})
