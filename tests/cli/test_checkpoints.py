import json
import subprocess
from pathlib import Path

import pytest

import gridarium as ga
from gridarium.cli.main import exit_code
from gridarium.core import interrupts
from gridarium.output import checkpoints
from tests.helpers import COMMAND, ROOT, Rain, eventually, files_here

LIFE = "life --size 24 --steps 50 --every 4 --checkpoint c.npz"


class Killed(BaseException):
    """Like a kill, it gives nothing the chance to be saved."""


@pytest.fixture
def gridarium(capsys):
    return lambda line: (exit_code(line.split()), *capsys.readouterr())


@pytest.fixture
def cut_off(monkeypatch, capsys):
    """Runs a command that saves whenever it can, until `error` is raised after some saves."""

    def run(line, saves=6, error=Killed):
        save_if_due = checkpoints.Checkpoints.save_if_due
        left = iter(range(saves))

        def save_or_die(self):
            if next(left, None) is None:
                raise error
            return save_if_due(self)

        with monkeypatch.context() as patch:
            patch.setattr(checkpoints, "SECONDS_BETWEEN_SAVES", 0)
            patch.setattr(checkpoints.Checkpoints, "save_if_due", save_or_die)
            try:
                assert exit_code(line.split()) == 130
            except Killed:
                assert error is Killed
        capsys.readouterr()
        return ga.load("c.npz")

    return run


@pytest.mark.parametrize("error", [Killed, KeyboardInterrupt])
@pytest.mark.parametrize("again", [LIFE, "resume c.npz --checkpoint c.npz"])
def test_a_run_that_was_cut_off_ends_as_the_unbroken_one(again, error, gridarium, cut_off):
    saved = cut_off(f"{LIFE} -o cut.csv", error=error)
    assert 0 < saved.steps < 50
    assert cut_off(f"{again} -o cut.csv", saves=2, error=error).steps > saved.steps
    code, summary, notes = gridarium(f"{again} -o cut.csv --json")
    assert (code, "carrying on from step" in notes) == (0, True)

    whole = f"life --size 24 --steps 50 --every 4 --seed {saved.settings.seed} -o whole.csv --json"
    assert gridarium(whole)[1] == summary
    assert Path("cut.csv").read_text() == Path("whole.csv").read_text()
    assert ga.load("c.npz").steps == 50
    assert checkpoints.unfinished_run_in(Path("c.npz")) is None


def test_a_chart_covers_the_steps_before_the_kill(gridarium, cut_off):
    cut_off(f"{LIFE} --plot a.svg")
    cut_off(f"{LIFE} --plot a.svg", saves=2)
    assert gridarium("resume c.npz -o a.csv")[0] == 0
    steps = [line.split(",")[0] for line in Path("a.csv").read_text().splitlines()[1:]]
    assert steps == [str(step) for step in [*range(0, 50, 4), 50]]


def test_a_world_with_an_end_carries_on_to_the_same_result(gridarium, cut_off):
    wfc = "wfc maze --size 16 --seed 1 --every 5 --json"
    assert not cut_off(f"{wfc} --checkpoint c.npz -o a.csv", saves=3).settled
    assert gridarium("resume c.npz --json")[1] == gridarium(wfc)[1]


def test_resume_with_a_length_takes_that_many_more_steps(gridarium, cut_off):
    step = cut_off(f"{LIFE} -o a.csv").steps
    assert json.loads(gridarium("resume c.npz --steps 3 --json")[1])["step"] == step + 3


def test_a_resumed_run_has_its_own_checkpoint(gridarium, cut_off):
    ga.Life(size=24, seed=1).save("start.npz")
    line = "resume start.npz --steps 30 --checkpoint c.npz -o a.csv"
    step = cut_off(line).steps
    assert f"from step {step} in 'c.npz', to step 30" in gridarium(line)[2]


@pytest.mark.parametrize("other", ["--density 0.9", "--seed 5", "--steps 1"])
def test_another_runs_work_is_never_replaced(other, gridarium, cut_off):
    cut_off(f"{LIFE} -o a.csv")
    before = Path("c.npz").read_bytes()
    code, _, error = gridarium(f"{LIFE} {other}")
    assert (code, "gridarium resume c.npz" in error) == (2, True)
    assert Path("c.npz").read_bytes() == before


def test_half_a_step_is_not_saved(cut_off):
    killed = cut_off(f"{LIFE} -o a.csv").steps
    Path("c.npz").unlink()
    assert cut_off(f"{LIFE} -o a.csv", error=interrupts.Abrupt).steps == killed


@pytest.mark.parametrize("flags", ["c.png", "no/c.npz", "c.npz --count 2", "c.npz --play"])
def test_a_checkpoint_that_cannot_work_is_refused(flags, gridarium):
    assert gridarium(f"life --checkpoint {flags}")[0] == 2
    assert files_here() == []


def test_the_clock_never_cuts_a_step_that_steps_another_world():
    class Nested(Rain):
        def _step(self):
            self.drops += 1
            Rain(size=2).step(2)

    world = Nested(size=2)
    with interrupts.for_at_most(0):
        world.step(5)
    assert (world.steps, world.drops) == (1, 1)


def test_a_real_kill_leaves_a_snapshot_that_knows_its_goal():
    command = [*COMMAND, "run", ROOT / "examples" / "forest_fire.py", "--steps", "1e12"]
    with subprocess.Popen([*command, "--checkpoint", "c.npz"]) as run:
        try:
            eventually(Path("c.npz").exists)
        finally:
            run.kill()
    assert checkpoints.unfinished_run_in(Path("c.npz")).goal.last_step == 10**12
