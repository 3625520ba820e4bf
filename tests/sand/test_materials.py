"""A user's file of materials: what it can do, and how its mistakes are reported."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gridarium as ga
from gridarium.sand.materials.reading import read_materials
from tests.helpers import ROOT
from tests.sand.staging import ID, NEW

SLIME = """
[materials.slime]  # vert, très gluant
color = "#55cc66"
phase = "liquid"
density = 1400
tags = ["flammable"]

[[reactions]]
between = ["slime", "sand"]
gives = ["slime", "slime"]
"""


def world_with(text, cells=((0,),), encoding="utf-8", **settings):
    Path("mine.toml").write_bytes(text.encode(encoding))
    return ga.Sand(cells, materials="mine.toml", seed=1, **settings)


def stepped(text, cells, steps):
    world = world_with(text, cells)
    world.step(steps)
    return world.cells.tolist()


def test_there_are_many_materials_and_no_two_behave_alike():
    materials = read_materials(None)

    def behaviour(name, kind):
        partners = {pair for pair in materials.reactions if name in pair}
        partners = frozenset(one for pair in partners for one in pair if one != name)
        return (
            kind.phase,
            kind.density,
            kind.flow,
            kind.copies,
            kind.breaks_into,
            str(kind.decay),
            partners,
            kind.sparks_into,
            kind.power,
            kind.electric,
            kind.spark_heat,
            str(kind.blows),
        )

    assert len({behaviour(*item) for item in materials.kinds.items()}) == len(ID) > 18
    assert list(ID)[:4] == ["air", "sand", "water", "wall"]


@pytest.mark.parametrize(("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig")])
def test_a_new_material_needs_no_code(newline, encoding):
    world = world_with(SLIME.replace("\n", newline), [[2], [0], [NEW], [1], [1]], encoding)
    assert world.run_until_settled()
    assert world.cells.ravel().tolist() == [0, 2, NEW, NEW, NEW]
    assert world.stats()["slime"] == 3
    assert world.tools["slime"].color == (0x55, 0xCC, 0x66)


def test_a_new_material_joins_reactions_by_its_tags_and_phase():
    assert stepped(SLIME, [[NEW], [ID["drain"]]], 1) == [[0], [ID["drain"]]]
    assert [NEW] not in stepped(SLIME, [[NEW], [ID["lava"]]], 30)


def test_a_key_overrides_only_itself():
    assert stepped("materials.oil.density = 1100", [[ID["oil"]], [2]], 50) == [[2], [ID["oil"]]]


def test_a_later_reaction_replaces_one_between_the_same_pair_in_either_order():
    text = '[[reactions]]\nbetween = ["water", "lava"]\ngives = ["ice", "wall"]\nchance = {}'
    cells = [[2], [ID["lava"]]]
    assert stepped(text.format(1), cells, 1) == [[ID["ice"]], [3]]
    assert stepped(text.format(0), cells, 50) == cells


def test_where_is_seen_from_the_first_named():
    text = '[[reactions]]\nbetween = ["air", "wall"]\ngives = ["glass", "itself"]\nwhere = "below"'
    assert stepped(text, [[0], [3], [0]], 9) == [[ID["glass"]], [3], [0]]


def test_a_certain_reaction_spreads_one_cell_a_step_in_every_direction():
    cells = np.full((101, 101), 3)
    cells[50, 50] = ID["glass"]
    text = '[[reactions]]\nbetween = ["glass", "wall"]\ngives = ["glass", "glass"]'
    ys, xs = np.indices(cells.shape) - 50
    assert_array_equal(np.array(stepped(text, cells, 40)) != 3, abs(xs) + abs(ys) <= 40)


def test_chances_are_per_step():
    text = "materials.wall.decay = { glass = 0.1, rock = 0.3 }"
    cells = np.array(stepped(text, np.full((200, 200), 3), 1))
    shares = [(cells == ID[name]).mean() for name in ("glass", "rock")]
    assert shares == pytest.approx([0.1, 0.3], abs=0.01)


def test_a_snapshot_carries_the_materials():
    world_with(SLIME, [[NEW], [1]]).save("state.npz")
    Path("mine.toml").unlink()
    world = ga.load("state.npz")
    world.step()
    assert world.stats()["slime"] == 2


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("density", "densty", "materials.slime: there is no key 'densty'; did you mean 'density'"),
        ("color", "colour", "no key 'colour'; did you mean 'color'"),
        ('"liquid"', '"liqiud"', "materials.slime.phase = 'liqiud': .*did you mean 'liquid'"),
        ('"sand"]', '"snad"]', r"reactions\[1\].between: .* 'snad'; did you mean 'sand'"),
        ('"slime"]', '"slim"]', r"reactions\[1\].gives: .* 'slim'; did you mean 'slime'"),
        ('"flammable"', '"flamable"', "materials.slime.tags: .*did you mean 'flammable'"),
        ("[[reactions]]", "[[reaction]]", "no key 'reaction'; did you mean 'reactions'"),
        ("[[reactions]]", "[reactions]", r"reactions.*\[\[reactions\]\]"),
        ("density = 1400", "", "materials.slime: a new material needs density"),
        ("1400", '"1400"', "materials.slime.density = '1400': must be a valid number"),
        ('"liquid"', "\u201cliquid\u201d", "line 4.*curly quotes"),
        ("= 1400", "=\u00a01400", "line 5.*no-break spaces"),
        ("1400", "nan", "materials.slime.density"),
        ("1400", "1,400", "not valid TOML.*line 5"),
        ("1400", "1\nflow = 50", "flow = 50: must be less than or equal to 1"),
        ("1400", "1\ndecay = { smok = 0.1 }", "decay: .* 'smok'; did you mean 'smoke'"),
        ("1400", "1\ndecay = { air = 0.6, ash = 0.6 }", "add up to more than 1"),
        ("1400", "1\ndecay = { slime = 0.5 }", "cannot decay into itself"),
        ('"liquid"\ndensity = 1400', '"Solid"', "phase = 'Solid': .*did you mean 'solid'"),
        ("#55cc66", "tael", "did you mean 'teal'"),
        ("materials.slime", "materials.hot", "materials.hot: that name has another meaning"),
        ('["slime", "sand"]', '[[], "sand"]', "between.*at least 1"),
        ("1400", "1\ncopies = 1", "only a solid can copy"),
        ("#55cc66", "#C2B280", "materials.slime.color: 'sand' has this colour too"),
        ("#55cc66", "#55cc6", "materials.slime.color = '#55cc6': must be a colour like"),
        ("materials.slime", "materials.Sand", "small letters.*did you mean 'sand'"),
        ("materials.slime", "materials.Slime", "small letters.*write it as 'slime', here and"),
        ("materials.slime", "materials.Green-Slime", "write it as 'green_slime'"),
        ("materials.slime", "materials.green slime", "write it as 'green_slime'"),
        ("materials.slime", 'materials."Crème Brûlée"', "write it as 'creme_brulee'"),
        ("materials.slime", "materials.2slime", "with a letter first$"),
        ('"sand"]', '"Burning Oil"]', "between: .*match exactly, so write it as 'burning_oil'"),
        ('"slime"]', '"SLIME"]', "gives: .*write it as 'slime'"),
        ('"flammable"', '"Flammable"', "tags: .*write it as 'flammable'"),
        ("1400", "1\ndecay = { Gun-Powder = 0.1 }", "decay: .*write it as 'gunpowder'"),
        ("1400", '1\nbreaks_into = "Ash"', "breaks_into: .*write it as 'ash'"),
        ("materials.slime", "materials.step", "has another meaning"),
        ('["slime", "sand"]', '["air", "air"]', "air cannot react with air"),
        ('["slime", "sand"]', '["slime"]', "between.*at least 2"),
        ("[[r", "[materials.watr]\nflow = 1\n[[r", "needs color.*did you mean 'water'"),
        ("[[r", '[materials.air]\nphase = "solid"\n[[r', "air must stay a gas"),
        ("[[r", '[materials.sand]\ncolor = "black"\n[[r', "materials.sand.color: 'air'"),
    ],
)
def test_a_mistake_is_reported_with_its_key(old, new, message):
    with pytest.raises(ga.GridariumError, match=f"'mine.toml'.*{message}"):
        world_with(SLIME.replace(old, new))


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_other_encodings_are_named_as_the_cause(encoding):
    with pytest.raises(ga.GridariumError, match="not UTF-8"):
        world_with(SLIME, encoding=encoding)


@pytest.mark.kernel
def test_there_may_be_255_materials():
    def table(number):
        keys = f'color = [1, 1, {number}], phase = "liquid", density = {number}'
        return f"materials.m{number} = {{ {keys} }}\n"

    text = "".join(map(table, range(NEW, 255)))
    world = world_with(text, np.arange(254, NEW, -1)[:, None])
    assert world.run_until_settled()
    assert world.cells.ravel().tolist() == list(range(NEW + 1, 255))
    with pytest.raises(ga.GridariumError, match="more than 255 materials"):
        world_with(text + table(255))


def test_the_manual_lists_each_material_and_its_example_works():
    page = (ROOT / "docs/materials.md").read_text()
    for number, (name, kind) in enumerate(read_materials(None).kinds.items()):
        assert f"| {number} | `{name}` | `#{bytes(kind.color).hex()}` | {kind.phase} |" in page
    assert world_with(page.split("```toml")[1].split("```")[0]).materials[NEW] == "slime"


def test_one_pair_cannot_react_differently_on_two_sides():
    with pytest.raises(ga.GridariumError, match=r"reactions\[2\].where: .*only one reaction"):
        world_with(f'{SLIME}where = "above"\n{SLIME[SLIME.index("[[") :]}where = "below"')


def test_a_heavy_gas_that_does_not_flow_still_sinks():
    text = 'materials.fog = { color = "navy", phase = "gas", density = 5, flow = 0 }'
    assert stepped(text, [[NEW, 0], [0, 0], [0, 0]], 50) == [[0, 0], [0, 0], [NEW, 0]]


def test_the_manuals_wax_melts_and_sets_again():
    page = (ROOT / "docs/materials.md").read_text()
    world = world_with(page.split("```toml")[2].split("```")[0], [[NEW]], temperature=80)
    world.step()
    assert world.stats()["liquid_wax"] == 1
    world.temperature = 30
    world.step()
    assert world.stats()["wax"] == 1
