import socket
import threading
from pathlib import Path

import pytest

import gridarium as ga
from gridarium.cli.main import exit_code
from tests.cluster import cluster
from tests.experiments.worlds import Moody
from tests.helpers import eventually


def kill_once_rows_arrive(process, path):
    def wait_and_kill():
        eventually(lambda: Path(path).exists() and Path(path).read_text().count("\n") > 8)
        process.kill()

    threading.Thread(target=wait_and_kill).start()


def test_a_cluster_gives_the_same_rows_though_a_worker_is_killed_and_its_loss_is_clear():
    Path("start.rle").write_text("b2o$2o$bo!")
    life = "sweep life start.rle --vary size=10:40:3 --until-settled -o"
    slow = {"mood": "slow", "seeds": 60, "steps": 1}
    assert exit_code([*life.split(), "here.csv"]) == 0
    ga.sweep(Moody, **slow, output="slow-here.csv")

    with cluster() as (address, (scheduler, worker, _)):
        assert exit_code([*life.split(), "there.csv", "--scheduler", address]) == 0
        assert Path("there.csv").read_bytes() == Path("here.csv").read_bytes()

        kill_once_rows_arrive(worker, "slow-there.csv")
        ga.sweep(Moody, **slow, output="slow-there.csv", scheduler=address)
        assert worker.poll() is not None
        assert Path("slow-there.csv").read_bytes() == Path("slow-here.csv").read_bytes()

        kill_once_rows_arrive(scheduler, "cut.csv")
        with pytest.raises(ga.GridariumError, match="scheduler"):
            ga.sweep(Moody, **slow, output="cut.csv", scheduler=address)
    ga.sweep(Moody, **slow, output="cut.csv")
    assert Path("cut.csv").read_bytes() == Path("slow-here.csv").read_bytes()


def test_an_unreachable_scheduler_is_a_clear_error():
    with socket.socket() as reserved:  # Bound but not listening, so nobody else can be there.
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(ga.GridariumError, match=f"no Dask scheduler answers at '{address}'"):
            ga.sweep(ga.Life, scheduler=address, output="runs.csv")
    assert not Path("runs.csv").exists()
