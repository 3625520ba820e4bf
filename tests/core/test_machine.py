"""In a container, the limits are the container's and not the host's."""

from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from gridarium.core import machine
from gridarium.core.native.threads import threads_for

GB = 2**30


@pytest.fixture(autouse=True)
def _a_large_host(monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=512 * GB))
    monkeypatch.setattr(machine, "_OWN_GROUPS", Path("own"))
    monkeypatch.setattr(machine, "_GROUPS", Path("groups"))
    yield
    machine.memory.cache_clear()
    machine.cores.cache_clear()


@pytest.mark.parametrize(
    ("own_groups", "files", "expected"),
    [
        (None, {}, 512 * GB),
        ("0::/", {"memory.max": "max"}, 512 * GB),
        ("0::/", {"memory.max": 2 * GB}, 2 * GB),
        ("0::/jobs/7/step", {"jobs/7/memory.max": 3 * GB, "jobs/memory.max": 9 * GB}, 3 * GB),
        ("5:cpu:/docker/a\n4:memory:/docker/a", {"memory/memory.limit_in_bytes": GB}, GB),
        ("4:memory:/", {"memory/memory.limit_in_bytes": 2**63 - 4096}, 512 * GB),
    ],
)
def test_memory_is_the_least_of_the_limits_around_us(own_groups, files, expected):
    if own_groups:
        Path("own").write_text(f"{own_groups}\n")
    for name, limit in files.items():
        file = Path("groups", name)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"{limit}\n")
    machine.memory.cache_clear()
    assert machine.memory() == expected


@pytest.mark.parametrize("quota", [2, 5])
def test_threads_keep_to_a_quota_of_processors(monkeypatch, quota):
    monkeypatch.setattr("os.cpu_count", lambda: 64)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: set(range(64)), raising=False)
    monkeypatch.setattr("loky.backend.context._cpu_count_cgroup", lambda _: quota)
    machine.cores.cache_clear()
    assert threads_for(10**9, 1, asked=None) == quota
