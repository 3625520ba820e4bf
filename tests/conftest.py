import gc
import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

from gridarium import catalog

# The worlds take the longest. The files after them are long or wait a good deal, so they should run
# while another process has plenty to do.
_FIRST_GROUPS = [
    "life",
    "wfc",
    "sand",
    "rabbits",
    "playground.test_other_browsers",
    "tests.test_manual",
    "experiments.test_cluster",
    "tests.test_examples",
    "experiments.test_sweep",
]

# The tests start Python hundreds of times, and NumPy would start idle threads in each.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Each of them also runs the `sitecustomize.py` of this folder.
_PATHS = [str(Path(__file__).with_name("startup")), os.environ.get("PYTHONPATH")]
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, _PATHS))
# In a shell's background job they would all ignore Ctrl-C, and the tests of that would never end.
if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)

# No deadline, because the first example pays for compilation.
settings.register_profile("seeded", deadline=None, derandomize=True, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _work_in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def pytest_itemcollected(item):
    if "browser" in item.fixturenames:
        item.add_marker("slow")
    item.add_marker(pytest.mark.xdist_group(_group_of(item.path)))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Start the longest groups first, or one process would end alone long after the others."""

    def rank(item):
        group = _group_of(item.path)
        return _FIRST_GROUPS.index(group) if group in _FIRST_GROUPS else len(_FIRST_GROUPS)

    items.sort(key=rank)


def _group_of(file):
    """A world's tests share a process, or several would compile its kernels at the same time.

    Any other file is a group by itself.
    """
    folder = file.parent.name
    return folder if folder in catalog.WORLDS else f"{folder}.{file.stem}"


@pytest.hookimpl(wrapper=True)
def pytest_xdist_auto_num_workers():
    """One process more than there are cores, since many tests wait for a page or a server."""
    return (yield) + 1


def pytest_collection_finish():
    """Spare Python's collector from going through every module and test, again and again."""
    gc.freeze()
    gc.set_threshold(50_000)
