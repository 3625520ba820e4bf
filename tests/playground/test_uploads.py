"""A file goes to the world that the user plainly meant."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import gridarium as ga
from gridarium.core import limits
from gridarium.core.errors import collecting_warnings
from gridarium.core.files.source import Source
from gridarium.playground.setups.menu import WorldMenu
from gridarium.playground.setups.uploads import world_from_upload
from tests.helpers import Rain

TOML = '# Mine\n[materials.pink]\ncolor = "pink"\nphase = "solid"\n'
RLE = "#N Glider\nx = 3, y = 3\nbo$2bo$3o!"
JSON = '{"tiles": ["a"], "neighbors": {"right": {"a": ["a"]}, "down": {"a": ["a"]}}}'
TABS = ("life", "sand", "rabbits", "wfc")


def drop(name, shown, text=None, allowance=limits.WHOLE, hidden=None):
    """What comes of a file in one of the tabs, and all that the user is told."""
    menu = WorldMenu(None)
    upload = Source.read(name) if text is None else Source(name, text)
    world = menu.kind(shown)(size=12)
    with collecting_warnings() as told:
        opened = world_from_upload(upload, menu, world, allowance, hidden)
    return opened, " ".join(told)


@pytest.mark.parametrize("shown", TABS)
@pytest.mark.parametrize(
    ("name", "text", "world", "setting"),
    [
        *(
            (name, TOML.encode(), "sand", "materials")
            for name in ("mine.toml.txt", "MINE.TOML", "mine (1).toml", "mine", "pasted.rle")
        ),
        ("pasted.rle", f"```toml\r\n{TOML}```\r\n".encode("utf-8-sig"), "sand", "materials"),
        ("empty.toml.txt", b"", "sand", "materials"),
        ("glider.rle.txt", RLE.encode(), "life", "pattern"),
        ("glider.txt", b".O.\n..O\nOOO\n", "life", "pattern"),
        ("pasted.rle", b"bo$2bo$3o!", "life", "pattern"),
        ("no extension", b"xq4_153", "life", "pattern"),
        ("rules.json.txt", JSON.encode(), "wfc", "sample"),
        ("pasted.rle", JSON.encode(), "wfc", "sample"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_text_finds_its_world_whatever_its_name(name, text, world, setting, shown):
    opened, told = drop(name, shown, text)
    assert opened.world.name == world
    assert getattr(opened.world.settings, setting).content == text
    assert list(opened.changes) == ["materials"] * (setting == "materials")
    assert told == ""


@pytest.mark.parametrize("shown", TABS)
@pytest.mark.parametrize("is_stripped", [False, True])
def test_a_picture_that_sand_saved_goes_to_sand(shown, is_stripped):
    scene = ga.Sand("volcano", size=(60, 40))
    scene.save("a.png", scale=3)
    if is_stripped:
        with Image.open("a.png") as image:
            image.copy().save("a.png")
    assert np.array_equal(drop("a.png", shown)[0].world.cells, scene.cells)


@pytest.mark.parametrize("shown", ["life", "sand", "rabbits"])
@pytest.mark.parametrize("name", ["a.npy", "a.png"])
def test_a_scene_with_an_unknown_material_asks_for_its_file(name, shown):
    mine = ga.Sand("empty", size=20, materials=Source("mine.toml", TOML.encode()))
    mine.paint("pink", 5, 5)
    mine.save(name)
    with pytest.raises(ga.GridariumError, match="give the materials file"):
        drop(name, shown)
    if shown != "sand":
        assert drop(name, shown, hidden={"sand": mine})[0].world.stats()["pink"] == 1


@pytest.mark.parametrize(
    ("name", "shown", "text", "message"),
    [
        ("mine.toml.txt", "life", TOML.replace('"solid"', "solid"), "not valid TOML"),
        ("pasted.rle", "sand", TOML.replace("]", ""), "'pasted.toml' is not valid TOML"),
        ("a.txt", "wfc", RLE.replace("2b", "2?"), "^'a.txt': line 3"),
        ("pins.txt", "wfc", "nothing, known\n", "^'pins.txt'.*'nothing'"),
        ("a.png", "wfc", "no picture", "^'a.png' is not a picture, an XML"),
        ("a.npz", "sand", "PK", "not a snapshot"),
        ("a.txt", "sand", "Dear all,", "Sand cannot open .* Life or Wfc"),
    ],
)
def test_a_faulty_file_gets_the_error_of_its_own_world(name, shown, text, message):
    with pytest.raises(ga.GridariumError, match=message):
        drop(name, shown, text.encode())


def test_a_faulty_or_oversized_array_stays_with_the_world_on_show():
    cells = np.eye(30, dtype=np.uint8)
    cells[0, 1] = 2
    np.save("a.npy", cells)
    with pytest.raises(ga.GridariumError, match=r"0 (and|or) 1"):
        drop("a.npy", "life")
    np.save("a.npy", np.zeros((1024, 2049), np.uint8))
    with pytest.raises(ga.LimitError, match="the limit is 2,097,152"):
        drop("a.npy", "sand", allowance=limits.GUEST)


@pytest.mark.parametrize("saver", ["life", "rabbits", "wfc"])
def test_a_picture_of_another_world_is_never_taken_for_its_run(saver):
    world = WorldMenu(None).kind(saver)(size=8, seed=1)
    world.run_until_settled(0 if saver != "wfc" else None)
    download = f"{saver} (1).png"
    world.save(download, scale=1)
    Path("renamed.png").write_bytes(Path(download).read_bytes())
    with pytest.raises(
        ga.FileError, match=r"Life cannot open .* Sand or Rabbits or Wfc.* snapshot"
    ):
        drop("renamed.png", "life")
    assert "matched no material" in drop("renamed.png", "sand")[1]
    assert "is now the sample of a new run" in drop(download, "wfc")[1]


@pytest.mark.parametrize(
    ("name", "shown", "lands_in"),
    [
        ("a.rle", "wfc", "life"),
        ("a.mc", "wfc", "life"),
        ("a.npz", "wfc", "life"),
        ("a.npy", "sand", "sand"),
        ("a.npy", "rabbits", "rabbits"),
    ],
)
def test_a_saved_pattern_lands_in_a_world_that_reads_it(name, shown, lands_in):
    ga.Life("pulsar").save(name)
    assert drop(name, shown)[0].world.name == lands_in


def test_a_flat_picture_from_sand_can_be_a_sample():
    ga.Sand("u-tube", size=(60, 40)).save("a.png", scale=1)
    assert [drop("a.png", shown)[0].world.name for shown in TABS] == [*["sand"] * 3, "wfc"]


def test_a_users_picture_stays_with_wfc_or_goes_to_sand_if_in_its_colours():
    Image.new("RGB", (4, 4), "#c2b280").save("a.png")
    assert drop("a.png", "wfc")[0].world.name == "wfc"
    assert drop("a.png", "life")[0].world.name == "sand"


def test_a_file_is_refused_if_a_users_world_has_replaced_its_reader():
    class Life(Rain):
        pass

    own = Life()
    with pytest.raises(ga.FileError, match="none of the worlds here reads"):
        world_from_upload(Source("a.rle", RLE.encode()), WorldMenu(own), own, limits.WHOLE)


@pytest.mark.parametrize("shown", TABS)
@pytest.mark.parametrize("name", ["wolf.toml", "wolf.toml.txt", "pasted.rle"])
def test_species_go_to_rabbits(name, shown):
    opened, told = drop(name, shown, b'# Mine\n[species.wolf]\neats = "fox"\n')
    assert (opened.world.species[-1], list(opened.changes), told) == ("wolf", ["species"], "")


def test_a_picture_is_terrain_in_rabbits_tab_unless_rabbits_saved_it():
    Image.new("RGB", (7, 5), "yellow").save("a.png")
    assert drop("a.png", "rabbits")[0].world.terrain.tolist() == [[4] * 7] * 5
    ga.Rabbits(size=5).save("rabbits.npy")
    with pytest.raises(ga.FileError, match="save a snapshot"):
        drop("rabbits.npy", "rabbits")
