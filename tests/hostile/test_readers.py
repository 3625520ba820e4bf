"""A reader takes a clean input truly, and makes of a damaged one a world or a GridariumError."""

import io
import json
import random
import zipfile
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

import gridarium as ga
from gridarium.core import limits
from gridarium.core.files.source import Source
from gridarium.core.settings.specs import specs
from gridarium.core.snapshots.reading import snapshot_in
from gridarium.core.world import build_within, restore
from gridarium.experiments.design.values import values_of
from gridarium.playground.compiling.preparation import Preparation
from gridarium.playground.protocol import as_json, read_command
from gridarium.playground.setups.menu import WorldMenu
from gridarium.playground.visits.visit import Visit
from tests.hostile.mutation import ROUNDS, mutated, with_another_value, with_other_items
from tests.sand.test_materials import SLIME
from tests.wfc.staging import SAMPLES, solved

pytestmark = [pytest.mark.kernel, pytest.mark.filterwarnings("ignore::gridarium.GridariumWarning")]


SMALL = limits.Allowance(shared_among=256)
"""Damage can ask for a world of any size, so this keeps the ones that are accepted small."""


def small(kind, *start, **settings):
    return build_within(SMALL, kind, *start, **{"seed": 1} | settings)


def survive(read, clean, expected, attempts=None):
    """Check that `read` makes the `expected` world of a clean input, and survives damage to it.

    So a reader fails if it refuses everything, and also if it accepts everything.
    """
    from_clean = read(clean)
    expected = expected.copy()
    from_clean.step(5)
    expected.step(5)
    assert_array_equal(from_clean.cells, expected.cells)

    refused = 0
    for attempt in attempts or damaged(clean):
        try:
            world = read(attempt)
            world.step(3)
            world.run_until_settled(3)
            json.dumps(world.summary())
            world.render(ga.View(0, 0, 40, 30, 13))
        except ga.GridariumError:
            refused += 1
        except BaseException as error:
            error.add_note(f"given {attempt!r:.2000}")
            raise
    assert refused


def damaged(data):
    return (mutated(data, random.Random(seed)) for seed in range(ROUNDS))


def in_file(data, name="input"):
    Path(name).write_bytes(data)
    return name


def saved(world, name, **options):
    world.save(name, **options)
    return Path(name).read_bytes()


def zipped(files):
    with zipfile.ZipFile("input.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return "input.zip"


def test_neither_refusing_everything_nor_accepting_everything_would_pass():
    def refuse(data):
        raise ga.FileError("no")

    with pytest.raises(ga.FileError):
        survive(refuse, b"3o!", ga.Life("blinker"))
    with pytest.raises(AssertionError):
        survive(lambda data: ga.Life("block"), b"3o!", ga.Life("blinker"))
    with pytest.raises(AssertionError):
        survive(lambda data: ga.Life("blinker"), b"3o!", ga.Life("blinker"))


@pytest.mark.parametrize("size", [None, 50])
@pytest.mark.parametrize("kind", [".rle", ".mc", ".cells", ".lif", ".life", ".npy", ".rle.gz"])
def test_patterns(kind, size):
    gun = ga.Life("gosper-gun", size=size)
    data = saved(gun, f"gun{kind}")
    if kind == ".npy":
        gun = ga.Life(gun.cells)
    elif kind in (".cells", ".lif", ".life"):  # These keep no grid.
        gun = ga.Life("gosper-gun")
    survive(lambda data: small(ga.Life, in_file(data)), data, gun)


@pytest.mark.parametrize("kind", ["rle", "mcl", "rle with its rule", "zip"])
def test_patterns_with_states(kind):
    rule = "@RULE Fade\n@TABLE\nn_states:30\nneighborhood:vonNeumann\nsymmetries:none\n"
    rule += "25,0,0,0,0,2\n"
    runs = "#CXRLE Pos=-1,0\n#C [[ ZOOM 4 ]]\nx = 3, y = 2, rule = {}\n2AB$2.pA!\n"
    mcell = "#MCell 4.20\n#GAME Generations\n#RULE /2/30\n#BOARD 0x0\n#D Two\n#L 2AB$\n#L 2.aA\n"
    text = runs.format("/2/30") if kind in ("rle", "mcl") else runs.format("Fade") + rule
    data = mcell.encode() if kind == "mcl" else text.encode()
    if kind == "zip":
        data = Path(zipped({"a.rle": runs.format("Fade"), "Fade.rule": rule})).read_bytes()
    survive(lambda data: small(ga.Life, in_file(data)), data, ga.Life.parse(text))


@pytest.mark.parametrize(
    ("text", "the_same"),
    [
        ("B3/S23:T20,20", {"size": 20}),
        ("B2-a3q/S12", {"rule": "B2cekin3q/S12"}),
        ("34/2H", {"rule": "B2/S34H"}),
        ("MAPHmlphg", {"rule": "MAPHmlphg=="}),
        ("W30", {"rule": "w30"}),
    ],
)
@pytest.mark.slow
def test_rules(text, the_same):
    def read(data):
        return small(ga.Life, "glider", rule=data.decode("utf-8", "surrogateescape"))

    survive(read, text.encode(), ga.Life("glider", **the_same))


def test_apgcodes():
    code = "xp30_w33z8kqrqk8zzzw33"
    survive(lambda data: small(ga.Life, in_file(data)), code.encode(), ga.Life(code))


def test_materials():
    extra = "\n[materials.ember]\ncolor = [9, 9, 9]\nphase = 'powder'\ndensity = 7\ngrain = 0\n"
    cells = np.arange(30).reshape(5, 6) % 20

    def read(data):
        return small(ga.Sand, cells, materials=in_file(data))

    assert read((SLIME + extra).encode()).tools["ember"].color == (9, 9, 9)
    survive(read, (SLIME + extra).encode(), ga.Sand(cells, seed=1))


def test_species():
    text = """
    [species.wolf]
    eats = ["rabbits", "grass"]
    color = [9, 9, 9]
    pairs = 2
    inherits.speed = { mutation = 0.5, highest = 4 }
    """
    Path("clean.toml").write_text(text)
    settings = {"size": 40, "pairs": 9, "seed": 1}
    expected = ga.Rabbits(species="clean.toml", **settings)
    survive(
        lambda data: small(ga.Rabbits, species=in_file(data), **settings), text.encode(), expected
    )


@pytest.mark.parametrize("kind", [".png", ".npy"])
def test_terrain(kind):
    terrain = np.arange(48).reshape(6, 8) % 3
    np.save("land.npy", terrain)
    Image.fromarray(np.array([[0, 200, 0], [0, 0, 200], [0, 0, 0]], np.uint8)[terrain]).save(
        "land.png"
    )
    data = Path(f"land{kind}").read_bytes()
    expected = ga.Rabbits(terrain=terrain, seed=1)
    survive(lambda data: small(ga.Rabbits, terrain=in_file(data)), data, expected)


@pytest.mark.parametrize("kind", [ga.Sand, ga.Wfc])
@pytest.mark.parametrize("name", ["scene.png", "scene.npy"])
def test_pictures_and_arrays(kind, name):
    scene = ga.Sand("u-tube", size=(18, 12))
    data = saved(scene, name, scale=1)
    is_of_colors = kind is ga.Wfc and name == "scene.png"
    array = np.array(scene.colors, np.uint8)[scene.cells] if is_of_colors else scene.cells
    expected = kind(array, size=20, seed=1)
    survive(lambda data: small(kind, in_file(data), size=20), data, expected)


def test_tilesets():
    pictures = {f"pipes/{path.name}": path.read_bytes() for path in (SAMPLES / "pipes").iterdir()}
    text = (SAMPLES / "pipes.xml").read_bytes()
    pipes = ga.Wfc("pipes", size=5, seed=1)
    survive(lambda text: small(ga.Wfc, zipped(pictures | {"pipes.xml": text}), size=5), text, pipes)
    archive = Path(zipped(pictures | {"pipes.xml": text})).read_bytes()
    survive(lambda data: small(ga.Wfc, in_file(data), size=5), archive, pipes)


def test_tiled_maps():
    text = saved(solved("pipes", size=4), "map.tmx")
    expected = ga.Wfc("map.tmx", size=3, seed=1)
    survive(lambda data: small(ga.Wfc, in_file(data, "input.tmx"), size=3), text, expected)


@pytest.mark.parametrize("kind", [".tmx", ".txt"])
def test_fixed_cells(kind):
    def read(data):
        return small(ga.Wfc, "pipes", fixed=in_file(data, f"input{kind}"))

    pipes = solved("pipes", size=4)
    survive(read, saved(pipes, f"map{kind}"), pipes)


def test_plain_rules():
    def read(rules):
        return small(ga.Wfc, in_file(json.dumps(rules).encode()), size=2)

    pairs = {"sea": ["sea", "sand"], "sand": ["sea", "sand"]}
    rules = {"tiles": ["sea", "sand"], "neighbors": {"right": pairs, "down": [["sea", "sand"]]}}
    rules |= {"weights": {"sea": 3}, "colors": {"sea": "#2a6db0", "sand": [1, 2, 3]}}
    documents = (with_another_value(rules, random.Random(seed)) for seed in range(ROUNDS))
    survive(read, rules, ga.Wfc.from_rules(**rules, size=2, seed=1), documents)


@pytest.mark.parametrize(
    "make",
    [
        lambda: ga.Life(size=(70, 9), seed=1),
        lambda: ga.Life("acorn"),
        lambda: ga.Sand("volcano", size=(70, 40), seed=1),
        lambda: ga.Sand(classic=True, size=(70, 40), seed=1),
        lambda: ga.Rabbits(size=9, pairs=20, foxes=True, seed=1),
        lambda: ga.Rabbits("reserve", size=40, inherit="speed,fox_youth", edges="wrap"),
        lambda: ga.Rabbits("competition", size=12),
        lambda: ga.Wfc("lava", size=12, seed=1),
        lambda: ga.Wfc("pipes", size=8, seed=1),
        lambda: ga.Wfc("level", size=(16, 12), seed=1),
        lambda: ga.Wfc("lava", size=6, mix=True, seed=1),
    ],
)
@pytest.mark.slow
def test_snapshots(make):
    world = make()
    world.step(6)
    world.step()
    arrays = dict(np.load(io.BytesIO(saved(world, "state.npz"))))

    def with_damage(seed):
        draw = random.Random(seed)
        if seed % 2:
            header = with_another_value(json.loads(arrays["header"].tobytes()), draw)
            return arrays | {"header": np.frombuffer(json.dumps(header).encode(), np.uint8)}
        name = draw.choice(sorted(set(arrays) - {"header"}))
        return arrays | {name: with_other_items(arrays[name], draw)}

    def read(members):
        np.savez("input.npz", **members)
        return restore(type(world), snapshot_in(Source.read("input.npz"), SMALL))

    survive(read, arrays, world, map(with_damage, range(2 * ROUNDS)))


def test_the_values_of_a_sweep():
    density = specs(ga.Life.settings_model)["density"]
    clean = '0.05:0.8:0.25,"1"'
    assert values_of(density, clean) == ["0.05", "0.3", "0.55", "0.8", "1"]
    refused = 0
    for data in damaged(clean.encode()):
        try:
            assert values_of(density, data.decode("utf-8", "surrogateescape"))
        except ga.GridariumError:
            refused += 1
    assert 0 < refused < ROUNDS


@pytest.mark.parametrize("world", ["life", "sand", "rabbits", "wfc"])
def test_the_playgrounds_messages(world, caplog):
    start = {"type": "start", "name": world, "preset": None, "settings": {"size": "24x16"}}
    view = {"type": "view", "x": -2.5, "y": 0, "width": 90, "height": 60, "scale": 3}
    box = [1, 1, 5, 4]
    messages = [
        *({"type": kind} for kind in ("step", "back", "undo", "redo", "restart", "resume", "ack")),
        *({"type": "change", "name": name, "value": 9} for name in ("size", "seed", "rule", "n")),
        {
            "type": "paint",
            "tool": "erase",
            "start": [1, 2],
            "end": [9, 9],
            "radius": 1,
            "begins": True,
        },
        {"type": "act", "name": "turn", "arguments": {"box": box, "how": "up-down"}, "ticket": 1},
        {"type": "act", "name": "stamp", "arguments": {"pattern": "3o!", "x": 1, "y": 2}},
        {"type": "act", "name": "identify", "arguments": {"max_steps": 9, "box": box}},
        {"type": "act", "name": "clear", "arguments": {"box": box}},
        {"type": "select", "box": box, "serial": 3, "world": world},
        {"type": "act", "name": "turn", "arguments": {"how": "clockwise"}, "on_selection": True},
        *({"type": kind} for kind in ("greet", "link", "drop_later_edits", "randomize")),
        {"type": "recipe", "name": "python"},
        *({"type": "go", "to": to} for to in ("7", 0.5)),
        {"type": "rate", "steps_per_second": 500},
        {"type": "point", "cell": [3, 3]},
        {"type": "download", "name": ".csv"},
        {"type": "recipe", "name": "command"},
        start,
        view,
    ]
    visit = Visit(WorldMenu(None), Preparation([]), is_guest=True)

    def problems_with(message):
        commands = [read_command(json.dumps(each)) for each in (message, {"type": "ack"})]
        replies = [each for each in visit.turn(commands) if isinstance(each, dict)]
        return [each for each in replies if json.loads(as_json(each))["type"] == "problem"]

    change_seed = {"type": "change", "name": "seed", "value": 9}
    for clean in (start, view, {"type": "step"}, change_seed, {"type": "undo"}):
        assert problems_with(clean) == []

    draw = random.Random(1)
    refused = 0
    for _ in range(8 * ROUNDS):
        message = draw.choice(messages)
        if draw.random() < 0.6:
            message = with_another_value(message, draw)
        try:
            refused += bool(problems_with(message))
        except ga.GridariumError:
            refused += 1
        assert not [record for record in caplog.records if record.exc_info], message
    assert 0 < refused < 7 * ROUNDS
