"""Whatever a reader is given, there is a world that runs or a GridariumError."""

import io
import json
import random
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

import gridarium as ga
from gridarium.core import limits
from gridarium.core.settings.specs import specs
from gridarium.experiments.design.values import values_of
from gridarium.playground.compiling.preparation import Preparation
from gridarium.playground.protocol import as_json, read_command
from gridarium.playground.setups.menu import WorldMenu
from gridarium.playground.visits.visit import Visit
from tests.hostile.mutation import ROUNDS, mutated, with_another_value, with_other_items
from tests.sand.test_materials import SLIME
from tests.wfc.staging import SAMPLES, solved

pytestmark = [pytest.mark.kernel, pytest.mark.filterwarnings("ignore::gridarium.GridariumWarning")]


@pytest.fixture(autouse=True)
def _keep_what_is_accepted_small():
    with limits.divided_by(256):
        yield


def survive(make, attempts):
    """Some must be refused, or the damage is too slight to prove anything."""
    refused = 0
    for attempt in attempts:
        try:
            world = make(attempt)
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


@pytest.mark.parametrize("size", [None, 50])
@pytest.mark.parametrize("kind", [".rle", ".mc", ".cells", ".lif", ".life", ".npy", ".rle.gz"])
def test_patterns(kind, size):
    data = saved(ga.Life("gosper-gun", size=size), f"gun{kind}")
    survive(lambda data: ga.Life(in_file(data)), damaged(data))


@pytest.mark.parametrize("text", ["B3/S23:T20,20", "B2-a3q/S12", "34/2H", "MAPHmlphg", "W30"])
def test_rules(text):
    rules = (data.decode("utf-8", "surrogateescape") for data in damaged(text.encode()))
    survive(lambda rule: ga.Life("glider", rule=rule), rules)


def test_apgcodes():
    survive(lambda data: ga.Life(in_file(data)), damaged(b"xp30_w33z8kqrqk8zzzw33"))


def test_materials():
    extra = "\n[materials.ember]\ncolor = [9, 9, 9]\nphase = 'powder'\ndensity = 7\ngrain = 0\n"
    cells = np.arange(30).reshape(5, 6) % 27
    survive(
        lambda data: ga.Sand(cells % 20, materials=in_file(data)), damaged((SLIME + extra).encode())
    )


@pytest.mark.parametrize("kind", [ga.Sand, ga.Wfc])
@pytest.mark.parametrize("name", ["scene.png", "scene.npy"])
def test_pictures_and_arrays(kind, name):
    data = saved(ga.Sand("u-tube", size=(18, 12)), name, scale=1)
    survive(lambda data: kind(in_file(data), size=20), damaged(data))


def test_tilesets():
    pictures = {f"pipes/{path.name}": path.read_bytes() for path in (SAMPLES / "pipes").iterdir()}
    texts = damaged((SAMPLES / "pipes.xml").read_bytes())
    survive(lambda text: ga.Wfc(zipped(pictures | {"pipes.xml": text}), size=5), texts)
    whole = Path(
        zipped(pictures | {"pipes.xml": (SAMPLES / "pipes.xml").read_bytes()})
    ).read_bytes()
    survive(lambda data: ga.Wfc(in_file(data), size=5), damaged(whole))


def test_tiled_maps_and_fixed_cells():
    pipes = solved("pipes", size=4)
    text = saved(pipes, "map.tmx")
    survive(lambda data: ga.Wfc(in_file(data, "input.tmx"), size=5), damaged(text))
    survive(lambda data: ga.Wfc("pipes", fixed=in_file(data, "input.tmx")), damaged(text))
    survive(lambda data: ga.Wfc("pipes", fixed=in_file(data)), damaged(saved(pipes, "map.txt")))


def test_plain_rules():
    pairs = {"sea": ["sea", "sand"], "sand": ["sea", "sand"]}
    rules = {"tiles": ["sea", "sand"], "neighbors": {"right": pairs, "down": [["sea", "sand"]]}}
    rules |= {"weights": {"sea": 3}, "colors": {"sea": "#2a6db0", "sand": [1, 2, 3]}}
    documents = (with_another_value(rules, random.Random(seed)) for seed in range(ROUNDS))
    survive(lambda each: ga.Wfc(in_file(json.dumps(each).encode()), size=2), documents)


@pytest.mark.parametrize(
    "make",
    [
        lambda: ga.Life(size=(70, 9), seed=1),
        lambda: ga.Life("acorn"),
        lambda: ga.Sand("volcano", size=(70, 40), seed=1),
        lambda: ga.Sand(classic=True, size=(70, 40), seed=1),
        lambda: ga.Rabbits(size=9, pairs=20, foxes=True, seed=1),
        lambda: ga.Wfc("lava", size=12, seed=1),
        lambda: ga.Wfc("pipes", size=8, seed=1),
    ],
)
def test_snapshots(make):
    world = make()
    world.step(6)
    world.step()
    arrays = dict(np.load(io.BytesIO(saved(world, "state.npz"))))

    def load(seed):
        draw, changed = random.Random(seed), dict(arrays)
        if seed % 2:
            header = with_another_value(json.loads(arrays["header"].tobytes()), draw)
            changed["header"] = np.frombuffer(json.dumps(header).encode(), np.uint8)
        else:
            name = draw.choice(sorted(set(arrays) - {"header"}))
            changed[name] = with_other_items(arrays[name], draw)
        np.savez("input.npz", **changed)
        return ga.load("input.npz")

    survive(load, range(2 * ROUNDS))


def test_the_values_of_a_sweep():
    density = specs(ga.Life.settings_model)["density"]
    for data in damaged(b'0.05:0.9:0.25,"1"'):
        with suppress(ga.GridariumError):
            assert values_of(density, data.decode("utf-8", "surrogateescape"))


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
        *({"type": "go", "to": to} for to in ("7", 0.5)),
        {"type": "rate", "steps_per_second": 500},
        {"type": "point", "cell": [3, 3]},
        {"type": "download", "name": ".csv"},
        {"type": "recipe", "name": "command"},
        start,
        view,
    ]
    visit = Visit(WorldMenu(None), Preparation([]), is_guest=True)
    draw = random.Random(1)
    problems = 0
    visit.turn([read_command(json.dumps(each)) for each in (start, view)])
    for _ in range(8 * ROUNDS):
        message = draw.choice(messages)
        message = with_another_value(message, draw) if draw.random() < 0.6 else message
        with suppress(ga.GridariumError):
            replies = visit.turn(
                [read_command(json.dumps(each)) for each in (message, {"type": "ack"})]
            )
            problems += sum(
                '"problem"' in as_json(each) for each in replies if isinstance(each, dict)
            )
        assert not [record for record in caplog.records if record.exc_info], message
    assert problems
