"""Full disks, kills, crowds of processes and threads, and other troubles that are not input."""

import json
import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import gridarium as ga
from gridarium import catalog
from tests.helpers import COMMAND, eventually, files_here, limit_files_to, posix_only

pytestmark = [posix_only, pytest.mark.slow]


@pytest.mark.parametrize("kind", [".png", ".npz", ".mc.gz", ".csv", ".mp4"])
def test_a_full_disk_leaves_the_earlier_file_whole(kind):
    name = f"\u751f\u547d \u0438\u0433\u0440\u0430{kind.upper()}"
    Path(name).write_text("earlier")
    result = subprocess.run(
        [*COMMAND, "life", "--seed", "1", "--steps", "200", "-o", name],
        preexec_fn=limit_files_to(900),
        capture_output=True,
        text=True,
    )
    assert (result.returncode, result.stderr.count("error: ")) == (2, 1)
    assert "Traceback" not in result.stderr
    assert (files_here(), Path(name).read_text()) == ([name], "earlier")


def test_a_small_array_that_meets_a_full_disk_is_not_taken_for_written():
    result = subprocess.run(
        [*COMMAND, "life", "--size", "40", "--steps", "0", "-o", "cells.npy"],
        preexec_fn=limit_files_to(900),
        capture_output=True,
        text=True,
    )
    assert "error: cannot write 'cells.npy': File too large\n" in result.stderr
    assert (result.returncode, files_here()) == (2, [])


@pytest.mark.parametrize("kind", [".gif", ".mp4", ".webm"])
def test_an_output_that_fills_its_disk_does_not_cost_the_others(kind):
    outputs = ["-o", "before.csv", "-o", f"run{kind}", "-o", "after.csv", "-o", "run.npz"]
    result = subprocess.run(
        [*COMMAND, "life", "--seed", "1", "--steps", "2000", "--plot", "run.svg", *outputs],
        preexec_fn=limit_files_to(400_000),
        capture_output=True,
        text=True,
    )
    assert result.returncode == 2
    assert f"error: cannot write 'run{kind}': File too large\n" in result.stderr
    assert files_here() == ["after.csv", "before.csv", "run.npz", "run.svg"]

    saved, unbroken = ga.load("run.npz"), ga.Life(seed=1)
    assert 0 < saved.steps < 2000
    unbroken.step(saved.steps)
    assert saved.summary() == unbroken.summary()
    for table in ("before.csv", "after.csv"):
        assert Path(table).read_text().splitlines()[-1].startswith(f"{saved.steps},")


def test_a_kill_during_a_write_leaves_the_earlier_file_whole_and_the_next_run_tidies_up():
    def write_beside_it():
        subprocess.run([*COMMAND, "life", "glider", "-o", "other.rle"], check=True)
        return len(list(Path().glob(".*.part")))

    Path("run.gif").write_text("earlier")
    with subprocess.Popen([*COMMAND, "life", "--steps", "20000", "-o", "run.gif"]) as process:
        eventually(lambda: any(path.stat().st_size > 9999 for path in Path().glob(".*.part")))
        process.send_signal(signal.SIGSTOP)  # So that it cannot finish meanwhile.
        try:
            assert write_beside_it() == 1
        finally:
            process.kill()
    assert Path("run.gif").read_text() == "earlier"
    assert write_beside_it() == 0


def test_several_first_runs_at_once_share_one_cache():
    command = [*COMMAND, "life", "--seed", "2", "--steps", "50", "--json"]
    options = {"env": os.environ | {"NUMBA_CACHE_DIR": "a cache"}, "stderr": subprocess.DEVNULL}
    with ThreadPoolExecutor(2) as pool:
        outputs = list(pool.map(lambda _: subprocess.check_output(command, **options), range(2)))
    outputs.append(subprocess.check_output(command, **options))
    life = ga.Life(seed=2)
    life.step(50)
    assert [json.loads(each) for each in outputs] == [life.summary()] * 3


def test_worlds_stepped_from_several_threads_keep_to_their_own_histories():
    makers = [*(catalog.world_class(name) for name in catalog.WORLDS)]
    makers.append(lambda **settings: ga.Life(edges="open", rule="B368/S23", **settings))

    def history(job):
        make, seed = job
        world = make(size=(90, 70), seed=seed, threads=2)
        for _ in range(20):
            world.step(7)
        return world.summary(), world.cells.tobytes()

    jobs = [(make, seed) for make in makers for seed in (1, 1, 2)]
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(history, jobs))
    assert together == list(map(history, jobs))
