"""What sweeps and the playground both need before they start processes with loky."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

SAFE_PATH = {"PYTHONSAFEPATH": "1"}
"""With this in its environment, a child does not take a pupil's `random.py` for a library."""
QUIET = {"PYTHONWARNINGS": "ignore"}
"""With this in its environment, a child prints no warnings on the terminal that it shares."""


def start_trackers() -> None:
    """Start the small helper processes that loky would otherwise start along with its first child.

    They take their environment from ours, so it is changed for a moment: call this before starting
    any thread that might read it. They end by themselves when this program does.
    """
    from multiprocessing import resource_tracker

    from loky.backend import resource_tracker as loky_resource_tracker

    with _environment_with(SAFE_PATH | QUIET), suppress(OSError):
        loky_resource_tracker.ensure_running()
        if os.name == "posix":
            resource_tracker.ensure_running()


@contextmanager
def _environment_with(variables: Mapping[str, str]) -> Iterator[None]:
    usual = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            os.environ.pop(name, None)
        os.environ.update(usual)
