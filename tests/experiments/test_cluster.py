import signal
import socket
import subprocess
import sys
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import distributed
import pytest

import gridarium as ga
from gridarium.cli.main import exit_code
from gridarium.core.interrupts import Cancelled, cancelled_by
from gridarium.experiments.edition import Edition
from gridarium.experiments.workers import cluster as dask_pool
from tests.cluster import cluster
from tests.experiments.worlds import Gated, Spinning
from tests.helpers import COMMAND, ROOT, eventually, posix_only

pytestmark = pytest.mark.slow

ENDLESS = 2**40


def line_count(path):
    return Path(path).read_text().count("\n") if Path(path).exists() else 0


def kill_once_rows_arrive(process, table, gate):
    """Kill a process while runs are waiting at a gate, and then let them through."""

    def wait_and_kill():
        eventually(lambda: line_count(table) > 2)
        process.kill()
        process.wait()
        gate.touch()

    gate.unlink()
    threading.Thread(target=wait_and_kill).start()


def test_a_cluster_gives_the_same_rows_though_a_worker_is_killed_and_its_loss_is_clear():
    Path("start.rle").write_text("b2o$2o$bo!")
    life = "sweep life start.rle --vary size=10:40:3 --until-settled -o"
    assert exit_code([*life.split(), "here.csv"]) == 0
    gate = Path("gate").absolute()
    gate.touch()
    gated = {"gate": str(gate), "first_held": 4, "seeds": 60, "steps": 1}
    ga.sweep(Gated, **gated, output="gated-here.csv")

    with cluster() as (address, (scheduler, worker, _)):
        assert exit_code([*life.split(), "there.csv", "--scheduler", address]) == 0
        assert Path("there.csv").read_bytes() == Path("here.csv").read_bytes()

        kill_once_rows_arrive(worker, "gated-there.csv", gate)
        ga.sweep(Gated, **gated, output="gated-there.csv", scheduler=address)
        assert worker.poll() is not None
        assert Path("gated-there.csv").read_bytes() == Path("gated-here.csv").read_bytes()

        kill_once_rows_arrive(scheduler, "cut.csv", gate)
        with pytest.raises(ga.GridariumError, match="scheduler"):
            ga.sweep(Gated, **gated, output="cut.csv", scheduler=address)
    ga.sweep(Gated, **gated, output="cut.csv")
    assert Path("cut.csv").read_bytes() == Path("gated-here.csv").read_bytes()


def test_an_unreachable_scheduler_is_a_clear_error():
    with socket.socket() as reserved:  # Bound but not listening, so nobody else can be there.
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(ga.GridariumError, match=f"no Dask scheduler answers at '{address}'"):
            ga.sweep(ga.Life, scheduler=address, output="runs.csv")
    assert not Path("runs.csv").exists()


@pytest.fixture(scope="module")
def observer():
    """A client of our own, on a cluster with one worker."""
    with (
        cluster(workers=1) as (address, _),
        distributed.Client(address, set_as_default=False) as client,
    ):
        client.wait_for_workers(1)
        yield client


def is_running(observer, function):
    """Whether any thread of the worker is inside a function of this name."""

    def look():
        stacks = map(traceback.extract_stack, sys._current_frames().values())
        return any(frame.name == function for stack in stacks for frame in stack)

    return any(observer.run(look).values())


def wait_until_free(observer):
    """Wait until the worker takes other work, and nothing of the sweep is still running in it."""
    assert observer.submit(abs, -1, pure=False).result(timeout=120) == 1
    eventually(lambda: not is_running(observer, "run_batch"))


@contextmanager
def running(command):
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


@posix_only
@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_the_workers_are_freed_however_the_command_ends(ending, observer):
    sweep = f"sweep rabbits --seeds 5 --steps {ENDLESS} --scheduler {observer.scheduler.address}"
    with running([*COMMAND, *sweep.split(), "-o", "runs.csv"]) as process:
        eventually(lambda: is_running(observer, "step"))
        process.send_signal(getattr(signal, ending))
        assert "Traceback" not in process.stderr.read()
    wait_until_free(observer)
    assert line_count("runs.csv") == 1


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        (ga.Life, {"size": 4096, "rule": "B2/S"}),
        (ga.Life, {"size": 512, "edges": "open", "density": 0.4, "rule": "B34/S34"}),
        (ga.Sand, {"scene": "cascade"}),
        (ga.Wfc, {"sample": "weave", "size": 500, "periodic": True, "effort": 10_000}),
        (Spinning, {}),
    ],
    ids=["life", "open-life", "sand", "wfc", "one-endless-step"],
)
def test_a_long_run_of_any_world_is_stopped(kind, settings, observer):
    is_stopped = threading.Event()

    def remember_the_batch(dask_worker):
        (thread,) = [each for each in threading.enumerate() if each.name == "gridarium-batch"]
        dask_worker.remembered_report = thread.report

    def was_cancelled(dask_worker):
        return isinstance(dask_worker.remembered_report.exception(), Cancelled)

    def sweep():
        with cancelled_by(is_stopped):
            ga.sweep(kind, steps=ENDLESS, scheduler=observer.scheduler.address, **settings)

    with ThreadPoolExecutor() as threads:
        sweeping = threads.submit(sweep)
        try:
            eventually(lambda: is_running(observer, "_advance"))
            observer.run(remember_the_batch)
        finally:
            is_stopped.set()
        assert isinstance(sweeping.exception(), Cancelled)
    wait_until_free(observer)
    assert list(observer.run(was_cancelled).values()) == [True]


IMPATIENT_SWEEP = """
import sys
sys.path.append({root!r})
import gridarium as ga
from gridarium.experiments.workers import cluster
from tests.experiments.worlds import Gated

cluster._SECONDS_OF_PATIENCE = 2
ga.sweep(Gated, gate={gate!r}, seeds=3, steps=1, scheduler={address!r}, output="runs.csv")
"""


@posix_only
def test_a_frozen_coordinator_frees_the_workers_and_carries_on_when_it_wakes(observer):
    gate = Path("gate").absolute()
    address = observer.scheduler.address
    script = IMPATIENT_SWEEP.format(root=str(ROOT), gate=str(gate), address=address)
    with running([sys.executable, "-c", script]) as process:
        eventually(lambda: is_running(observer, "_step"))
        process.send_signal(signal.SIGSTOP)
        wait_until_free(observer)
        gate.touch()
        process.send_signal(signal.SIGCONT)
        assert process.wait() == 0
    assert line_count("runs.csv") == 4


def test_a_worker_with_other_built_in_data_is_refused(observer, monkeypatch):
    monkeypatch.setattr(dask_pool, "edition_for", lambda _: Edition(ga.__version__, "00000000"))
    with pytest.raises(
        ga.GridariumError, match=r"a worker has .* but this computer has .* 00000000"
    ):
        ga.sweep(ga.Life, steps=1, scheduler=observer.scheduler.address, output="runs.csv")
    assert line_count("runs.csv") == 1
