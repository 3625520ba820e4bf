import gc
import os

import pytest
from hypothesis import settings

from gridarium import catalog

_LONGEST_GROUPS = ["life", "wfc", "sand", "rabbits"]

# The tests start Python hundreds of times, and NumPy would start idle threads in each.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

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
        return _LONGEST_GROUPS.index(group) if group in _LONGEST_GROUPS else len(_LONGEST_GROUPS)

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
