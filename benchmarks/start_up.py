"""Whole short commands from a built wheel, beside a Python that only imports our libraries."""

import compileall
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from benchmarks.measure import Row, medians, peak_megabytes, process_seconds

FLOOR = "import numpy, typer; from pydantic import BaseModel"
COMMANDS = [
    "life --steps 100",
    "life gosper-gun --steps 2^40",
    "sand volcano --steps 30",
    "rabbits foxes --steps 30",
    "wfc islands",
]
_PROJECT = Path(__file__).parents[1]


def install_the_wheel() -> str:
    """Build and unpack the wheel as pip would, and return the folder to import it from."""
    (wheel,) = WheelBuilder(str(_PROJECT)).build(directory=".", versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall("site")
    compileall.compile_dir("site", quiet=1)
    return str(Path("site").absolute())


def floor_seconds() -> float:
    return process_seconds([sys.executable, "-c", FLOOR])


def lower_floor_seconds() -> float:
    """Our command keeps NumPy from starting threads for linear algebra. So does this."""
    return process_seconds([sys.executable, "-c", FLOOR], OPENBLAS_NUM_THREADS="1")


def command_seconds(arguments: str, site: str, cache: str) -> float:
    command = [sys.executable, "-m", "gridarium", *arguments.split()]
    return process_seconds(command, PYTHONPATH=site, NUMBA_CACHE_DIR=cache)


def first_run_seconds(arguments: str, site: str) -> float:
    with tempfile.TemporaryDirectory() as cache:
        return command_seconds(arguments, site, cache)


def command_megabytes(arguments: str, site: str, cache: str) -> float:
    program = f"""
import contextlib, sys
from gridarium.cli.main import main
sys.argv[1:] = {arguments.split()}
with contextlib.suppress(SystemExit), contextlib.redirect_stdout(None):
    main()"""
    return peak_megabytes(program, PYTHONPATH=site, NUMBA_CACHE_DIR=cache)


def rows() -> Iterator[Row]:
    site = install_the_wheel()
    floor, lower_floor = medians(floor_seconds, lower_floor_seconds, rounds=11)
    yield "The floor", f"{floor:.2f} s, {peak_megabytes(FLOOR):.0f} MB", ""
    yield "The same, without NumPy's threads for linear algebra", f"{lower_floor:.2f} s", ""
    for arguments in COMMANDS:
        first, floor = medians(partial(first_run_seconds, arguments, site), floor_seconds, rounds=5)
        result = f"{first:.2f} s, {first / floor:.1f}x the floor"
        yield f"`gridarium {arguments}`, the first time", result, "10x"

        later_run = partial(command_seconds, arguments, site, "cache")
        later_run()
        later, floor = medians(later_run, floor_seconds, rounds=15)
        megabytes = command_megabytes(arguments, site, "cache")
        result = f"{later:.2f} s, {later / floor:.2f}x the floor; {megabytes:.0f} MB"
        yield "The same, later", result, "1.7x; 110 MB"
