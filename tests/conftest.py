import pytest
from hypothesis import settings

# No deadline, because the first example pays for compilation.
settings.register_profile("seeded", deadline=None, derandomize=True, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _work_in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def pytest_itemcollected(item):
    if "browser" in item.fixturenames:
        item.add_marker("slow")
