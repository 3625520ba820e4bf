import pytest

from tests.experiments.carrying_on import use_pool_in_this_process


@pytest.fixture
def pool(monkeypatch):
    """Have sweeps do their runs in this process. `pool.runs` lists those of the latest sweep."""
    return use_pool_in_this_process(monkeypatch)
