"""The soup census, beside a loop over `identify` and, if `APGLUXE` names a build, apgsearch.

The loop is run by today's code, and by that of release 0.1.0, which is taken from git's history.
"""

import os
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import gridarium as ga
from benchmarks.measure import Row, medians, process_seconds
from benchmarks.releases import first_and_current, seconds_reported

SOUPS = 100_000
SOUPS_IN_THE_LOOP = 300

# This prints the loop's seconds, once a first call has loaded the code.
LOOP = f"""
import time, numpy as np, gridarium as ga
soups = np.random.default_rng(1).random(({SOUPS_IN_THE_LOOP}, 16, 16)) < 0.5
ga.Life("acorn").identify()
began = time.perf_counter()
for soup in soups:
    ga.Life(soup, edges="open").identify()
print(time.perf_counter() - began)
"""


def command_seconds(jobs: int) -> float:
    flags = ["--soups", str(SOUPS), "--seed", "1", "--jobs", str(jobs)]
    return process_seconds([sys.executable, "-m", "gridarium", "census", *flags])


def loop_seconds(source: Path) -> float:
    """The time that a loop over `identify` would take for as many soups, from a sample."""
    return seconds_reported(LOOP, source) * (SOUPS / SOUPS_IN_THE_LOOP)


def apgsearch_seconds() -> float:
    """The time of one haul on one thread. In its testing mode, it sends nothing to Catagolue."""
    flags = ["-n", str(SOUPS), "-s", "1", "-t", "1", "-i", "1", "-v", "0"]
    return process_seconds([os.environ["APGLUXE"], *flags])


def rows() -> Iterator[Row]:
    ga.census(10)
    contestants = [partial(command_seconds, jobs) for jobs in (1, 2)]
    for source in first_and_current():
        contestants.append(partial(loop_seconds, source))
    if "APGLUXE" in os.environ:
        contestants.append(apgsearch_seconds)
    one, two, first_loop, loop, *peer = medians(*contestants, rounds=3)

    def beside(theirs: float) -> str:
        return f"{SOUPS / theirs:,.0f} a second; we are {theirs / one:.3g}x"

    yield f"{SOUPS:,} soups on one core", f"{one:.1f} s, {SOUPS / one:,.0f} a second", ""
    yield "A loop over `identify`, in release 0.1.0", beside(first_loop), "100x"
    yield "The same loop today", beside(loop), ""
    yield "Two workers against one", f"{one / two:.2f}x", "1.7x"
    for theirs in peer:
        yield "apgsearch", beside(theirs), ""
