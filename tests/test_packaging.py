"""The wheel: it has every file and every kernel, and runs without compiling anything.

`make test` runs this file first. It leaves the wheel's machine code in the cache, so the other
tests check the very code that users get, and need not compile it a second time.
"""

import json
import os
import pkgutil
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path
from unittest import mock

import pytest
from hatchling.builders.sdist import SdistBuilder
from hatchling.builders.wheel import WheelBuilder

from gridarium import catalog
from gridarium.core.native.kernel import PLAIN_NUMBA, every_kernel
from gridarium.core.native.stored.cache import cache_root
from tests.helpers import ROOT

pytestmark = pytest.mark.slow

BITCODE = Path("gridarium/core/native/stored/bitcode")
PROGRAM = """
import gc, json, sys
gc.set_threshold(200_000)  # Numba compiles sooner.
import gridarium as ga
{job}
print(json.dumps([ga.__file__, result, "numba" in sys.modules]))
"""
FIFTY_STEPS = """world = ga.{kind}(seed=4)
world.step(50)
result = [world.summary(), int(world.render().sum())]"""
KEYS = "from gridarium.core.native.random import keys_for; result = keys_for(1, 2, 3).tolist()"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder with the wheel unpacked in it. As pip would, we build that from the sdist."""
    folder = tmp_path_factory.mktemp("build")
    (sdist,) = SdistBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    with tarfile.open(sdist) as archive:
        archive.extractall(folder / "sdist", filter="data")
    (project,) = (folder / "sdist").iterdir()
    # pip gives a build its libraries in a folder that Python does not know as their usual place.
    (folder / "libraries").symlink_to(sysconfig.get_path("purelib"))
    with mock.patch.dict(os.environ, PYTHONPATH=str(folder / "libraries")):
        (wheel,) = WheelBuilder(str(project)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


def files_in(folder):
    found = (path for path in (folder / "gridarium").rglob("*") if path.is_file())
    return {path.relative_to(folder) for path in found if "__pycache__" not in path.parts}


def result_and_whether_numba_ran(site, job, cache, **variables):
    """Run a job from the copy of the package that is in `site`."""
    cache = Path(cache).absolute()  # A rehearsal changes its working folder.
    variables |= {"PYTHONPATH": str(site), "NUMBA_CACHE_DIR": str(cache), PLAIN_NUMBA: "0"}
    command = [sys.executable, "-c", PROGRAM.format(job=job)]
    file, *outcome = json.loads(subprocess.check_output(command, env=os.environ | variables))
    assert Path(file).is_relative_to(site)
    return outcome


def test_it_holds_every_file_of_the_source(site):
    packed = {file for file in files_in(site) if not file.is_relative_to(BITCODE)}
    assert packed == files_in(ROOT / "src")


def test_no_kernel_is_left_out(site):
    for name in catalog.WORLDS:
        for module in pkgutil.walk_packages([catalog.folder_of(name)], f"gridarium.{name}."):
            import_module(module.name)
    shipped = {file.name.partition("-")[0] for file in (site / BITCODE).rglob("*.bc")}
    assert shipped == {kernel.name for kernel in every_kernel}


def test_a_first_run_needs_no_numba_gives_the_same_world_and_leaves_its_code(site):
    def run_for_the_first_time(name):
        rehearsal = f"from gridarium.rehearsal import rehearse; rehearse({name!r})"
        job = FIFTY_STEPS.format(kind=catalog.WORLDS[name])
        result, numba_ran = result_and_whether_numba_ran(site, f"{rehearsal}; {job}", cache=name)
        assert not numba_ran, name
        assert result_and_whether_numba_ran(ROOT / "src", job, cache=name) == [result, False]

        # This is compiled afresh from the source, as the later pass with bounds checks needs it.
        afresh = result_and_whether_numba_ran(
            ROOT / "src", job, cache_root(), NUMBA_BOUNDSCHECK="1"
        )
        assert afresh == [result, True]

    before = files_in(site)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(run_for_the_first_time, catalog.WORLDS))
    assert files_in(site) == before  # So the installed package may be read-only.

    for name in catalog.WORLDS:
        shutil.copytree(name, cache_root(), dirs_exist_ok=True)


def cut_short(copy):
    (file,) = (copy / BITCODE).rglob("*_fill_keys*")
    file.write_bytes(file.read_bytes()[:-8])


def from_a_later_llvm(copy):
    (folder,) = (copy / BITCODE).iterdir()
    folder.rename(folder.with_name("llvm-999"))


def edited(copy):
    with (copy / "gridarium/core/native/random.py").open("a") as file:
        file.write("# The installed copy has been edited.\n")


@pytest.mark.parametrize("spoil", [cut_short, from_a_later_llvm, edited])
def test_bitcode_that_may_not_be_right_is_passed_over(site, tmp_path, spoil):
    copy = shutil.copytree(site, tmp_path / "copy")
    keys, numba_ran = result_and_whether_numba_ran(copy, KEYS, cache="first")
    assert not numba_ran
    spoil(copy)
    assert result_and_whether_numba_ran(copy, KEYS, cache="second") == [keys, True]
