"""A race between threads, which comparing the engine with its twin would seldom meet."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tests.sand.staging import NEW

pytestmark = [pytest.mark.kernel, pytest.mark.slow]

FLICKERS = 24

FLICKER = """
[materials.flicker{number}]
color = "#0102{number:02x}"
phase = "solid"
temperature = 500
ignites = {{ at = 100, into = "flicker{following}" }}
"""

RUN = """
import faulthandler
import gridarium as ga

world = ga.Sand("column.npy", materials="flickers.toml", temperature=600, seed=1, threads=8)
world.step()
for _ in range(300):
    faulthandler.dump_traceback_later(20, exit=True)
    world.temperature = 600
    world.step(20)
assert not world.settled
"""


def test_conduction_never_hangs_on_a_cell_that_another_thread_changes():
    """In so narrow a grid, 64 cells on from a row's first lie in the rows of other threads."""
    flickers = [FLICKER.format(number=n, following=(n + 1) % FLICKERS) for n in range(FLICKERS)]
    Path("flickers.toml").write_text("".join(flickers))
    np.save("column.npy", NEW + (np.arange(48).reshape(48, 1) % FLICKERS))
    # A kernel cannot be interrupted, so the world runs in a process that can end itself.
    subprocess.run([sys.executable, "-c", RUN], check=True)
