"""A sweep carries on from its own rows, of this release or an earlier one, and from no others."""

import os
import runpy
import shutil
import subprocess
import sys
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import ClassVar

import pandas as pd
import pytest

import gridarium as ga
from gridarium import catalog
from gridarium.experiments.design.design import Design
from gridarium.experiments.edition import edition_for
from gridarium.experiments.provenance.fingerprint import Fingerprint
from tests.experiments import stored
from tests.experiments.carrying_on import TABLE, column, read_rows, refusal, set_entry
from tests.experiments.worlds import Drift

pytestmark = pytest.mark.usefixtures("pool")

NOTE = "rows from an earlier release, Gridarium 0.1.0; they are kept, but may differ"


def start_from(version, name):
    shutil.copyfile(stored.TABLES / version / f"{name}.csv", TABLE)


def stored_in(version):
    names = [path.stem for path in (stored.TABLES / version).glob("*.csv")]
    assert names
    return sorted(names)


@pytest.mark.parametrize("name", stored.SWEEPS)
def test_a_table_of_the_first_release_carries_on_with_a_note_and_keeps_its_rows(name, pool):
    start_from("0.1.0", name)
    old_rows = read_rows()
    for seeds in (3, 4):
        with pytest.warns(ga.GridariumWarning, match=NOTE):
            stored.sweep(name, seeds=seeds)
        rows = read_rows()
        gaps = dict.fromkeys(rows[0], "")
        assert [row for row in rows if int(row["seed"]) < 2] == [gaps | row for row in old_rows]
        assert len(rows) == seeds * len(old_rows) // 2
        new_stamps = {row["sweep"] for row in rows if int(row["seed"]) >= 2}
        assert [stamp.split("-")[0] for stamp in new_stamps] == [f"v{ga.__version__}"]
        repeated = [run for run in pool.runs if run % seeds < seeds - 1]
        assert len(repeated) == (1 if name.startswith("drift") else 0)


@pytest.mark.parametrize("name", stored_in("0.2.0"))
def test_a_table_of_this_version_carries_on_without_a_note(name, pool):
    """If this fails after a change to the built-in data, the change needs a new version."""
    start_from("0.2.0", name)
    stored.sweep(name)
    assert pool.runs == []
    assert TABLE.read_bytes() == (stored.TABLES / "0.2.0" / f"{name}.csv").read_bytes()


@pytest.mark.parametrize("name", ["life", "drift"])
def test_a_table_of_the_first_release_carries_on_after_pandas_too(name):
    start_from("0.1.0", name)
    pd.read_csv(TABLE).to_csv(TABLE, sep=";", decimal=",")
    with pytest.warns(ga.GridariumWarning, match=NOTE):
        stored.sweep(name, seeds=3)
    assert column("")[:4] == ["0", "1", "", "2"]


class Altered(Drift):
    name = "drift"

    def _step(self):
        self.position += 1


@pytest.mark.parametrize(
    ("name", "kind", "changes", "cause"),
    [
        ("drift", Altered, {}, "its position is '2.875', but the same run now gives '6.0'"),
        ("drift", Drift, {"steps": 7}, "its step is '6', but the same run now gives '7'"),
        ("drift-every", Drift, {"every": 3}, "its step is '2'"),
        ("life", ga.Life, {"size": 17}, "other settings, files, code or steps"),
    ],
)
def test_a_table_of_the_first_release_and_another_set_up_is_refused(name, kind, changes, cause):
    start_from("0.1.0", name)
    _, options = stored.SWEEPS[name]
    message = refusal(lambda: ga.sweep(kind, seeds=2, output=TABLE, **(options | changes)))
    assert "another set-up" in message
    assert cause in message


def test_rows_from_other_code_of_the_users_are_refused():
    ga.sweep(Drift, steps=2, output=TABLE)
    assert "another set-up" in refusal(lambda: ga.sweep(Altered, steps=2, output=TABLE))


def test_a_newer_version_is_refused_and_an_older_one_noted_whatever_its_data():
    stored.sweep("life")
    _, setup, _ = column("sweep")[0].split("-")
    set_entry(4, "sweep", f"v10.0.0-{setup}-d00000000")
    assert "line 4 is from a newer version, Gridarium 10.0.0" in refusal(
        lambda: stored.sweep("life")
    )
    set_entry(4, "sweep", f"v0.1.10-{setup}-d00000000")
    with pytest.warns(ga.GridariumWarning, match="earlier release, Gridarium 0.1.10"):
        stored.sweep("life")
    assert column("sweep")[2] == f"v0.1.10-{setup}-d00000000"


def test_a_list_of_presets_or_files_can_be_extended_but_a_file_not_edited(pool):
    start_from("0.1.0", "sand")
    with pytest.warns(ga.GridariumWarning, match=NOTE):
        stored.sweep("sand", vary={"scene": "hourglass,u-tube,empty"})
    assert sorted(pool.runs) == [4, 5]

    def sweep(patterns):
        ga.sweep(ga.Life, vary={"pattern": patterns}, size=8, steps=1, output=TABLE)

    TABLE.unlink()
    Path("a.rle").write_text("3o!")
    Path("b.rle").write_text("4o!")
    sweep("a.rle,glider")
    sweep("b.rle,a.rle,glider")
    assert pool.runs == [0]
    Path("a.rle").write_text("5o!")
    assert "line 3 is from another set-up" in refusal(lambda: sweep("b.rle,a.rle,glider"))


@pytest.fixture
def copy_of_the_data(monkeypatch):
    """A copy of the package, in which the hash of the built-in data looks for its files."""
    package = Path(ga.__file__).parent
    shutil.copytree(package, "copy", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(catalog, "folder_of", lambda name: Path("copy", name))
    return Path("copy")


@pytest.mark.parametrize(
    ("world", "pattern"),
    [
        ("life", "glider.rle"),
        ("sand", "materials.toml"),
        ("sand", "canvas.py"),
        ("wfc", "maze.png"),
        ("wfc", "coast.xml"),
        ("wfc", "valve.png"),
    ],
)
def test_the_hash_of_the_data_follows_each_file(world, pattern, copy_of_the_data):
    before = edition_for(world)
    file = min((copy_of_the_data / world).rglob(pattern), key=lambda path: len(path.parts))
    file.write_bytes(file.read_bytes() + b"#")
    assert edition_for(world) != before


@pytest.mark.parametrize("world", catalog.WORLDS)
def test_the_hash_of_the_data_ignores_line_endings_panels_and_litter(world, copy_of_the_data):
    before = edition_for(world)
    folder = copy_of_the_data / world
    for file in folder.rglob("*"):
        if file.suffix in (".rle", ".toml", ".xml", ".py"):
            file.write_bytes(b"\r\n".join(file.read_bytes().splitlines()) + b"\r\n")
    for name in ("panel.js", ".DS_Store", "materials.toml~"):
        (folder / name).write_text("changed")
    assert edition_for(world) == before


def test_the_hash_of_the_data_follows_a_usual_size(monkeypatch):
    before = edition_for("sand")
    monkeypatch.setattr(import_module("gridarium.sand.settings"), "SCENE_SIZE", (30, 20))
    assert edition_for("sand") != before


def test_the_defaults_and_presets_of_a_users_world_are_part_of_the_set_up():
    def setup(default, preset_size):
        class Chosen(ga.Settings):
            pull: float = ga.setting(default, "")

        class Mine(Drift):
            settings: Chosen
            presets: ClassVar = {"small": ga.Preset("", {"size": preset_size})}

        return Fingerprint(Design.of(Mine, {}, {}), {}).setup_of(0)

    assert setup(1, 8) == setup(1, 8)
    assert len({setup(1, 8), setup(2, 8), setup(1, 9)}) == 3


class Warren(ga.Rabbits):
    pass


@pytest.mark.parametrize("kind", [ga.Rabbits, Warren])
def test_this_version_with_other_built_in_data_is_refused(kind, monkeypatch):
    def sweep():
        ga.sweep(kind, "meadow", size=8, steps=1, output=TABLE)

    sweep()
    presets = catalog.presets_of("rabbits")
    monkeypatch.setitem(presets, "meadow", replace(presets["meadow"], settings={"pairs": 2}))
    assert "line 2 is from this version with other built-in data" in refusal(sweep)


MODEL = """
import enum, functools
import numpy as np
import gridarium as ga

RATE, NAMES, TABLE, total = 0.1, {"kinds": {"a", "b", "c"}}, [np.array([1, 2]), np.inf], 3
POWER = 6

def twice(number, power=POWER):
    return 2 * number**power

HELPERS = {"twice": functools.partial(twice, 8)}

class Level(enum.IntEnum):
    HIGH = 9

class Model(ga.World):
    gain = 4
    cells = np.zeros((1, 1), int)

    @functools.cached_property
    def offset(self):
        return 77

    def _setup(self):
        self.total = [HELPERS["twice"]() * RATE * TABLE[0] * Level.HIGH for _ in NAMES]
"""
PRINT_IT = """
from gridarium.experiments.design.design import Design
from gridarium.experiments.provenance.fingerprint import Fingerprint
print(Fingerprint(Design.of(Model, {}, {}), {}).setup_of(0))
"""


def test_the_fingerprint_follows_all_that_a_model_is_made_of():
    def fingerprint(text):
        name = f"model_{len(list(Path().glob('*.py')))}.py"
        Path(name).write_text(text)
        kind = runpy.run_path(name)["Model"]
        return Fingerprint(Design.of(kind, {}, {}), {}).setup_of(0)

    edits = [("0.1", "0.9"), ('"c"', '"d"'), ("[1, 2]", "[2, 2]"), ("2 * n", "3 * n"), ("77", "78")]
    edits += [("= 4", "= 5"), ("= 6", "= 5"), ("= 9", "= 5"), (", 8)", ", 5)"), ("np.inf", "1")]
    first = fingerprint(MODEL)
    assert first not in [fingerprint(MODEL.replace(*edit)) for edit in edits]
    assert first == fingerprint(MODEL.replace(", 3\n", ", 7\n"))
    Path("script.py").write_text(MODEL + PRINT_IT)
    for seed in "12":
        environment = os.environ | {"PYTHONHASHSEED": seed}
        printed = subprocess.check_output([sys.executable, "script.py"], env=environment, text=True)
        assert printed.strip() == first
