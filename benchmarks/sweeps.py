"""Sweeps, as whole commands: how they scale, and what each run costs beyond itself."""

import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import gridarium as ga
from benchmarks.measure import Row, medians, peak_megabytes, process_seconds, seconds
from tests.cluster import cluster

LONG = "life --vary density=0.1:0.6:0.1 --seeds 500 --until-settled --steps 20000"
TINY = "life --size 8 --steps 1 --seeds {}"
RUNS = 10_000


def sweep_seconds(arguments: str) -> float:
    Path("runs.csv").unlink(missing_ok=True)
    command = [sys.executable, "-m", "gridarium", "sweep", *arguments.split(), "-o", "runs.csv"]
    return process_seconds(command)


def plain_loop() -> None:
    for seed in range(RUNS):
        world = ga.Life(size=8, seed=seed, threads=1)
        world.step()
        world.summary()


def overhead(where: str, flags: str) -> Row:
    """With one worker, so that none of the overhead hides on a second core."""
    sweep_seconds(f"{TINY.format(2)} {flags}")
    whole, alone = medians(
        lambda: sweep_seconds(f"{TINY.format(RUNS)} {flags}"), lambda: seconds(plain_loop), rounds=3
    )
    result = f"{(whole - alone) / RUNS * 1000:.2f} ms ({whole:.1f} s; a plain loop {alone:.1f} s)"
    return f"10,000 tiny runs {where}: overhead for each, start-up included", result, "1 ms"


def coordinator_megabytes(runs: int) -> float:
    Path("runs.csv").unlink(missing_ok=True)
    arguments = ["sweep", *TINY.format(runs).split(), "-o", "runs.csv", "--json"]
    return peak_megabytes(
        "import contextlib, io\nfrom gridarium.cli.main import exit_code\n"
        f"with contextlib.redirect_stdout(io.StringIO()): assert exit_code({arguments}) == 0"
    )


def rows() -> Iterator[Row]:
    sweep_seconds("life --until-settled")
    one, two = medians(*(lambda n=n: sweep_seconds(f"{LONG} --jobs {n}") for n in (1, 2)), rounds=3)
    result = f"{one / two:.2f}x ({one:.0f} s and {two:.0f} s)"
    yield "3,000 soups until settled, two workers against one", result, "1.7x"
    yield overhead("here", "--jobs 1")
    if find_spec("distributed"):
        with cluster(workers=1) as (address, _):
            yield overhead("on Dask", f"--scheduler {address}")
    small, large = map(coordinator_megabytes, (RUNS, 10 * RUNS))
    yield (
        "The coordinator's peak, 10,000 and 100,000 runs",
        f"{small:.0f} MB and {large:.0f} MB",
        "flat",
    )
