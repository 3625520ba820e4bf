"""A snapshot holds all that decides its future, whatever has become of the built-in materials."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gridarium as ga
from gridarium.core import limits
from gridarium.core.files.source import Source
from gridarium.core.snapshots.reading import snapshot_in
from gridarium.core.world import restore
from gridarium.sand import settings as sand_settings
from gridarium.sand.materials import reading
from gridarium.sand.materials.table import Material, WrittenReaction
from tests.helpers import ROOT, drop_for_now
from tests.sand.staging import ID, NEW, jumble

DEVICES = list(ID)[NEW:]

# Release 0.2.0 wrote these snapshots. For the classic rule, `NAME.future.npz` has the cells and the
# picture that it gave at the end of `carry_on`. Its sandbox let liquids drift, which was a fault.
FORMAT_1 = ROOT / "tests" / "data" / "sand-format-1"

# `own.npz` and `classic-own.npz` were made with this file too. It leans on the defaults of keys.
OWN_MATERIALS = """
materials.slime = { color = "#55cc66", phase = "liquid", density = 1400, tags = ["flammable"] }
materials.brick = { color = "#aa5533", phase = "solid" }
materials.sand = { color = "tan", breaks_into = "slime", decay = { ash = 0.001 } }

[[reactions]]
between = ["slime", "melts"]
gives = ["itself", "brick"]
"""

KEYS_OF_HEAT = ("heat", "hotter_than", "colder_than")

NEW_MATERIAL = """
[materials.clay]
color = "#55cc66"
phase = "powder"
density = 1800

[materials.stone]"""
ICE_FREEZING_WATER = 'between = ["ice", "water"]\ngives = ["ice", "ice"]\nchance = 0.003'

# Each of these is some text in the built-in files, and what a later release might make of it.
EDITS = {
    "a density": ("density = 800", "density = 1100"),
    "a colour": ('"#40a4df"', '"#0000ff"'),
    "a reaction": (ICE_FREEZING_WATER, ICE_FREEZING_WATER.replace("0.003", "0.5")),
    "a material added": ("[materials.stone]", NEW_MATERIAL),
    "a material replaced": ("methane", "hydrogen"),
}


class MaterialOfTomorrow(Material):
    flow: float = 0.5
    grain: float = 0.4


class ReactionOfTomorrow(WrittenReaction):
    chance: float = 0.5


def edited(text, change):
    if change != "a material removed":
        return text.replace(*EDITS.get(change, ("", "")))
    text = re.sub(r"\[materials\.flower\].*?\n\n", "", text, flags=re.DOTALL)
    return text.replace(", flower = 0.004", "")


def change_the_release(monkeypatch, change):
    """Make one of `EDITS` to the built-in files, or else change the defaults of some keys."""
    if change == "the defaults":
        monkeypatch.setattr(reading, "Material", MaterialOfTomorrow)
        monkeypatch.setattr(reading, "WrittenReaction", ReactionOfTomorrow)
    paths = {name: Path(f"built-in-{name}.toml") for name in ("materials", "heat", "devices")}
    for name, path in paths.items():
        text = getattr(reading.TODAYS_BUILT_INS, name).read_text("utf-8")
        path.write_text(edited(text, change), "utf-8")

    table_before = reading.read_materials(None)
    monkeypatch.setattr(reading, "TODAYS_BUILT_INS", reading.BuiltIns(**paths))
    assert reading.read_materials(None) != table_before


each_change = pytest.mark.parametrize("change", [*EDITS, "a material removed", "the defaults"])


def as_member(content):
    return np.frombuffer(content, np.uint8)


def carry_on(world, tools=None):
    """Run a world, paint on it, save it, open it again and run that. Returns how it ends."""
    world.step(200)
    for number, tool in enumerate(tools or world.tools):
        world.paint(tool, 2 * number, 5, radius=2)
    world.save("again.npz")
    world = ga.load("again.npz")
    world.step(200)
    return {"cells": world.cells, "picture": world.render(ga.View.of(world.bounds))}


def assert_same_end(end, expected):
    assert_array_equal(end["cells"], expected["cells"])
    assert_array_equal(end["picture"], expected["picture"])


def carry_on_from_format_1(name):
    """`carry_on`, with only the tools that its release had."""
    world = ga.load(FORMAT_1 / f"{name}.npz")
    materials = [name for name in world.materials[1:] if name not in DEVICES]
    return carry_on(world, [*materials, "erase"])


@pytest.mark.parametrize("name", ["classic", "classic-own"])
def test_a_classic_run_of_format_1_goes_on_as_it_did_in_its_own_release(name):
    assert_same_end(carry_on_from_format_1(name), np.load(FORMAT_1 / f"{name}.future.npz"))


@pytest.mark.parametrize("name", ["built-in", "own"])
def test_a_sandbox_of_format_1_opens_whole_with_neither_heat_nor_air(name):
    stored = np.load(FORMAT_1 / f"{name}.npz")
    world = ga.load(FORMAT_1 / f"{name}.npz")
    assert not world.settings.heat
    assert not world.settings.air_pressure
    for member in ("cells", "shades", "motion"):
        assert_array_equal(world._state()[member], stored[f"state.{member}"])
    assert ("ice", "water") in world._materials.reactions
    assert world._materials.kinds["sand"].repose == 45


@each_change
@pytest.mark.parametrize("name", ["built-in", "own", "classic", "classic-own"])
def test_format_1_goes_on_the_same_whatever_a_release_changes(monkeypatch, name, change):
    expected = carry_on_from_format_1(name)
    change_the_release(monkeypatch, change)
    assert_same_end(carry_on_from_format_1(name), expected)


@each_change
@pytest.mark.parametrize("classic", [False, True])
@pytest.mark.parametrize("materials", [None, "own.toml"])
def test_todays_format_goes_on_as_if_unbroken(monkeypatch, materials, classic, change):
    Path("own.toml").write_text(OWN_MATERIALS)
    names = ["sand", "water"] if classic else list(ID)
    world = ga.Sand(jumble(1, 70, 50, names), materials=materials, classic=classic, seed=1)
    world.step(5)
    world.save("state.npz")
    expected = carry_on(world)

    Path("own.toml").unlink()
    change_the_release(monkeypatch, change)
    assert_same_end(carry_on(ga.load("state.npz")), expected)


def test_format_1_opens_as_a_subclass_with_settings_of_its_own():
    class WindySettings(ga.Sand.settings_model):
        wind: int = ga.setting(0, "How hard it blows.")

    class Windy(ga.Sand):
        settings: WindySettings

    members = dict(np.load(FORMAT_1 / "own.npz"))
    header = json.loads(members["header"].tobytes())
    header["world"] = "windy"
    header["settings"]["wind"] = 3
    members["header"] = as_member(json.dumps(header).encode())
    np.savez("windy.npz", **members)
    world = ga.load("windy.npz", world=Windy)
    assert (world.settings.wind, world.materials[NEW + 1]) == (3, "brick")


def test_the_default_scene_and_size_do_not_reach_a_stored_run(monkeypatch):
    world = ga.Sand(seed=1)
    world.save("state.npz")
    expected = carry_on(world)
    monkeypatch.setattr("gridarium.sand.start.SCENE_SIZE", (50, 50))
    monkeypatch.setattr("gridarium.sand.scenes.drawing._DRAWINGS", {})
    drop_for_now(monkeypatch, sand_settings.PRESETS, "cascade")
    assert_same_end(carry_on(ga.load("state.npz")), expected)


def test_clearing_a_stored_run_keeps_its_materials(monkeypatch):
    ga.Sand("empty", size=5).save("state.npz")
    change_the_release(monkeypatch, "a material replaced")
    world = ga.load("state.npz")
    world.clear()
    assert world.materials == tuple(ID)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("table", "allowance"), [("reactions", limits.GUEST), ("heat_reactions", limits.WHOLE)]
)
def test_a_file_at_every_limit_is_saved_and_opened(table, allowance):
    names = [f"m{number}".ljust(40, "x") for number in range(NEW, limits.MATERIALS)]
    lines = [
        f'materials.{name} = {{ color = [1, 1, {number}], phase = "powder", density = 5 }}'
        for number, name in enumerate(names)
    ]
    # Every pair of materials gets the longest reaction that can be written.
    everything = ["solid", "powder", "liquid", "gas"]
    lines += ["[[reactions]]", f"between = {[everything, everything]}", f"gives = {names[:2]}"]
    lines += ["chance = 1.2345678901234567e-100", "blast = 12"]
    if table == "heat_reactions":
        lines += [f"{key} = 1.2345678901234567e-100" for key in KEYS_OF_HEAT]
    lines += ["[materials.sand]"]
    text = "\n".join(lines)
    # A tab takes twice the room in a snapshot.
    tabs = "\t" * (limits.MATERIALS_BYTES - len(text) - len("\nabout = ''"))
    Path("large.toml").write_bytes(f"{text}\nabout = '{tabs}'".encode())

    world = ga.Sand([[0]], materials="large.toml", reactions=False)
    world.save("state.npz")
    twin = restore(ga.Sand, snapshot_in(Source.read("state.npz"), allowance))
    assert len(twin.materials) == limits.MATERIALS
    assert len(getattr(twin._materials, table)) > 32_000
    assert twin._state()[table] == world._state()[table]
    assert twin.tools == world.tools


def load_with(member, change, **settings):
    """Load a snapshot after `change` has edited the JSON in one of its members."""
    ga.Sand([[0, 1, 2]], **settings).save("state.npz")
    members = dict(np.load("state.npz"))
    document = json.loads(members[member].tobytes())
    change(document)
    members[member] = as_member(json.dumps(document).encode())
    np.savez("state.npz", **members)
    return ga.load("state.npz")


@pytest.mark.parametrize(
    ("name", "keys", "reason"),
    [
        ("oil", {"density": -1}, "materials.oil.density = -1: must be greater"),
        ("oil", {"density": "800"}, "materials.oil.density = '800'"),
        ("oil", {"flow": float("nan")}, "materials.oil.flow = nan"),
        ("oil", {"heat": 1}, "there is no key 'heat'"),
        ("oil", {"color": [0, 0, 0]}, "has this colour too"),
        ("oil", {"decay": {"tar": 0.1}}, "there is no material 'tar'"),
        ("oil", {"decay": {"air": 0.6, "ash": 0.6}}, "add up to more than 1"),
        ("oil", {"breaks_into": "tar"}, "there is no material 'tar'"),
        ("oil", {"copies": 1}, "only a solid can copy"),
        ("oil", {"tags": ["water"]}, "is a material or a phase"),
        ("air", {"phase": "solid"}, "air must stay a gas"),
        ("step", {}, "that name has another meaning"),
        ("<b>", {}, "a name is up to 40 small letters"),
    ],
)
def test_a_stored_material_is_checked_as_a_users_is(name, keys, reason):
    with pytest.raises(ga.FileError, match=f"is damaged: .*{reason}"):
        load_with("state.materials", lambda kinds: kinds.setdefault(name, {}).update(keys))


@pytest.mark.parametrize(
    ("one", "other", "keys", "reason"),
    [
        ("lava", "water", {"blast": 13}, "blast = 13: must be less"),
        ("lava", "water", {"where": "behind"}, "there is no such choice"),
        ("lava", "water", {"gives": ["itself", "steam"]}, "there is no material 'itself'"),
        ("lava", "water", {"chance": 0}, "does nothing"),
        ("lava", "tar", {}, "there is no material 'tar'"),
        ("hot", "water", {}, "there is no material 'hot'"),
        ("water", "lava", {}, "has a reaction already"),
        ("air", "sand", {}, "air cannot come first"),
    ],
)
def test_a_stored_reaction_is_checked_as_a_users_is(one, other, keys, reason):
    def change(reactions):
        reactions.setdefault(one, {})[other] = reactions["lava"]["water"] | keys

    with pytest.raises(ga.FileError, match=f"is damaged: .*{reason}"):
        load_with("state.reactions", change)


def test_no_stored_key_is_left_to_its_default():
    with pytest.raises(ga.FileError, match=r"materials\.oil: the key 'flow' is missing"):
        load_with("state.materials", lambda kinds: kinds["oil"].pop("flow"))
    with pytest.raises(ga.FileError, match=r"reactions\.lava\.water: the key 'chance' is missing"):
        load_with("state.reactions", lambda reactions: reactions["lava"]["water"].pop("chance"))


def test_a_stored_table_may_not_pass_the_limit_on_materials():
    def add_many(kinds):
        for number in range(len(kinds), limits.MATERIALS + 1):
            kinds[f"m{number}"] = kinds["wall"] | {"color": [1, 1, number]}

    with pytest.raises(ga.FileError, match="more than 255 materials"):
        load_with("state.materials", add_many)


def test_a_stored_table_must_fit_the_cells_and_the_engine():
    def put_air_last(kinds):
        kinds["air"] = kinds.pop("air")

    with pytest.raises(ga.FileError, match="not those that it defines"):
        load_with("state.materials", put_air_last)
    with pytest.raises(ga.FileError, match="must be air, sand, water"):
        load_with("header", lambda header: header["settings"].update(classic=True))
    with pytest.raises(ga.FileError, match="must begin with air, sand, water, wall"):
        load_with("header", lambda header: header["settings"].update(classic=False), classic=True)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "cannot be read"),
        (b"\xff", "cannot be read"),
        (b'{"air": 1}', "cannot be read"),
        (b"[" * 100_000, "cannot be read"),
        (b" " * (limits.MATERIALS_STORED_BYTES + 1), "are larger than"),
    ],
    ids=["empty", "not text", "another shape", "endless", "too large"],
)
@pytest.mark.parametrize("name", ["materials", "reactions"])
def test_a_stored_table_that_is_no_table_is_refused(name, content, reason):
    ga.Sand([[1]]).save("state.npz")
    members = dict(np.load("state.npz"))
    members[f"state.{name}"] = as_member(content)
    np.savez("state.npz", **members)
    with pytest.raises(ga.FileError, match=f"is damaged: its {name} {reason}"):
        ga.load("state.npz")


@pytest.mark.parametrize(
    ("name", "value"), [("cells", 200), ("shades", 8), ("motion", 25), ("motion", 255)]
)
def test_a_snapshot_with_impossible_cells_is_refused(name, value):
    ga.Sand([[1, ID["source"], 3]]).save("state.npz")
    arrays = dict(np.load("state.npz"))
    arrays[f"state.{name}"][:] = value
    np.savez("state.npz", **arrays)
    with pytest.raises(ga.GridariumError, match="damaged"):
        ga.load("state.npz")
