import json
import shlex
import sys
from pathlib import Path

import pytest

from gridarium.cli.flags import COUNT, LIST, RUN_PARAMETERS
from gridarium.cli.main import exit_code
from gridarium.cli.reloading import Reloader
from gridarium.cli.world_files import WorldFile
from gridarium.core.settings.flag_names import NAMES_OF_RUN_FLAGS
from gridarium.playground.runs.record import Record, Start
from gridarium.playground.runs.tab import Tab
from gridarium.playground.saving.recipe import recipe
from tests.helpers import files_here

MODEL = """
import numpy as np
import gridarium as ga

class DriftSettings(ga.Settings):
    wind: tuple[int, int] = ga.setting((1, 0), "Cells a step [across, down].")
    scale: float = ga.setting(1.0, "It has the name of a flag.")
    breaks_at: int = ga.setting(-1, "The step that fails.")

class Drift(ga.World):
    settings: DriftSettings

    def _setup(self):
        self.field = self.rng.random(self.settings.size[::-1])

    def _step(self):
        self.health = 1 / (self.steps - self.settings.breaks_at)
        self.field = np.roll(self.field, self.settings.wind, (1, 0))

    @property
    def cells(self):
        return self.field.copy()

    def stats(self):
        return {"corner": self.field[0, 0], "push": self.settings.scale * sum(self.settings.wind)}

if __name__ == "__main__":
    raise SystemExit("this is not for the command")
"""
GALE = "\nclass Gale(Drift):\n    pass\n"


@pytest.fixture(autouse=True)
def _model(monkeypatch, tmp_path):
    Path("drift.py").write_text(MODEL)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    for name, module in list(sys.modules.items()):
        if str(vars(module).get("__file__")).startswith(str(tmp_path)):
            del sys.modules[name]


@pytest.fixture
def gridarium(capsys):
    return lambda line: (exit_code(shlex.split(line)), *capsys.readouterr())


def test_a_file_runs_with_flags_from_its_settings(gridarium):
    code, output, notes = gridarium(
        "run drift.py --size 6 --wind 2,-3 --set-scale 5 --scale 2 --steps 4 -o a.png --json"
    )
    assert (code, json.loads(output)["push"]) == (0, -5)
    assert "the world's setting is --set-scale" in notes
    assert files_here() == ["a.png", "drift.py"]
    assert "[across, down]" in gridarium("run drift.py --help")[1]


def test_a_file_that_calls_play_is_run_instead_and_nan_is_null_in_json(gridarium):
    unguarded = MODEL + "ga.play(Drift(), browser=False)"
    Path("drift.py").write_text(unguarded.replace("self.field[0, 0]", "np.nan"))
    _, output, notes = gridarium("run drift.py --steps 1 --json")
    assert json.loads(output)["corner"] is None
    assert "ga.play is skipped" in notes


@pytest.mark.parametrize("language", ["command", "python"])
def test_the_playgrounds_recipes_make_the_run_again(language, gridarium):
    world = WorldFile("drift.py").load()(size=5, wind=(2, 1), scale=3)
    tab = Tab(Record(Start(world)), budget=2**24)
    text = recipe(tab, language).text
    if language == "command":
        summary = json.loads(gridarium(f"{text.removeprefix('gridarium')} --json")[1])
    else:
        names = {}
        exec(text, names)
        summary = names["world"].summary()
    assert summary == world.summary()


def test_the_names_that_runs_keep_are_those_of_their_flags():
    assert {"help", *(each.name for each in (*RUN_PARAMETERS, COUNT, LIST))} == NAMES_OF_RUN_FLAGS


def test_a_snapshot_resumes_only_with_a_file_that_is_named(gridarium):
    Path("drift.py").write_text(MODEL + GALE)
    start = "run drift.py:Gale --size 6 --seed 1 --wind 1,2 --json --steps"
    gridarium(f"{start} 3 -o a.npz")
    assert b"drift" not in Path("a.npz").read_bytes()
    assert "--world FILE.py" in gridarium("resume a.npz")[2]
    assert gridarium("resume a.npz --world drift.py --steps 2 --json") == gridarium(f"{start} 5")


@pytest.mark.parametrize("name", ["drift.py", "json.py", "a b-c.py"])
def test_a_file_of_any_name_is_swept_and_a_failed_run_shows_its_line(name, gridarium):
    Path("drift.py").rename(name)
    varied = "--vary wind=(1,2),(3,4) --vary breaks_at=1,9"
    code, table, notes = gridarium(f"sweep '{name}' --size 4 --steps 2 --jobs 1 {varied}")
    assert (code, table.count("ZeroDivisionError"), table.count("3x4")) == (0, 2, 2)
    assert f'{name}", line 17, in _step\n    self.health = 1 /' in notes


def test_an_error_shows_only_the_users_own_traceback(gridarium):
    code, _, error = gridarium("run drift.py --breaks-at 2")
    assert (code, error.count("File "), "line 17, in _step" in error) == (2, 1, True)


@pytest.mark.parametrize(
    ("text", "words", "reason"),
    [
        ("def f(:", "drift.py", "SyntaxError"),
        ("import absent", "drift.py", "line 1, in <module>"),
        ("raise SystemExit(0)", "drift.py", "SystemExit"),
        ("from gridarium import Life", "drift.py", "has no world"),
        ("import gridarium\nclass A(gridarium.World): pass", "drift.py", "define _setup and cells"),
        (MODEL + GALE, "drift.py", "several worlds (Drift, Gale)"),
        (MODEL, "drift.py:Drfit", "no world 'Drfit'"),
        (MODEL, "drift.py --wind 1", "must be 2 whole numbers, like (1, 0)"),
        (MODEL, "absent.py", "cannot read 'absent.py'"),
        (MODEL, "drift --wind 1,2", "'drift' is not one"),
        (MODEL, "life", "use 'gridarium life'"),
    ],
    ids=range(11),
)
def test_a_file_that_cannot_run_says_why(text, words, reason, gridarium):
    Path("drift.py").write_text(text)
    code, _, error = gridarium(f"run {words}")
    assert (code, reason in error, "gridarium/cli" in error) == (2, True, False)


def test_a_saved_file_is_reloaded_and_so_is_one_that_it_imports():
    Path("drift.py").write_text("from gusts import WIND\n" + MODEL.replace("((1, 0),", "(WIND,"))
    Path("gusts.py").write_text("WIND = (1, 0)")
    file = WorldFile("drift.py")
    first = file.load()(size=4)
    worlds, faults = [], []
    reloader = Reloader(file, first, {"size": 4}, worlds.append, faults.append)
    for text in ["WIND = (1, 0)", "WIND = (2, 0)", "WIND = (", "WIND = 1 / 0", "WIND = (3, 0)"]:
        Path("gusts.py").write_text(text)
        for _ in range(3):
            reloader.look()
    assert [world.settings.wind for world in worlds] == [(2, 0), (3, 0)]
    assert {world.settings.seed for world in worlds} == {first.settings.seed}
    assert ["gusts.py, line 1" in fault for fault in faults] == [True, True]
