import json
import random
from collections import deque
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gridarium as ga
from gridarium import catalog
from gridarium.core.snapshots.layout import FORMAT_VERSION, Upgrade
from tests.core import stored
from tests.core.stored import STEPS_LATER, STORED
from tests.helpers import Rain


def rewritten(change, own=None):
    """Load a snapshot of Life, or of one's `own` world, after `change(header, arrays)`."""
    (own or ga.Life(size=(70, 9), seed=1)).save("state.npz")
    arrays = dict(np.load("state.npz"))
    header = json.loads(arrays["header"].tobytes())
    change(header, arrays)
    arrays["header"] = np.frombuffer(json.dumps(header).encode(), np.uint8)
    np.savez("state.npz", **arrays)
    return ga.load("state.npz", world=own and type(own))


def assert_is_as_stored(world, file):
    """A later release may add keys to a summary, but may change none."""
    found, expected = stored.described(world), json.loads(file.read_text())
    assert found["cells"] == expected["cells"]
    assert found["bounds"] == expected.get("bounds", found["bounds"])
    assert expected["summary"].items() <= found["summary"].items()


@pytest.mark.parametrize(
    "path", sorted(STORED.glob("*/*.npz")), ids=lambda path: f"{path.parent.name}/{path.stem}"
)
def test_a_stored_snapshot_opens_whole_and_has_the_future_that_it_had(path):
    world = stored.load(path)
    assert_is_as_stored(world, path.with_suffix(".json"))
    world.step(10)
    ten_steps_on = json.loads(path.with_suffix(".json").read_text()).get("stats ten steps on", {})
    assert ten_steps_on.items() <= world.stats().items()

    world.save(path.name)
    for twin in (world, stored.load(Path(path.name))):
        twin.step(STEPS_LATER - 10)
        assert_is_as_stored(twin, path.with_suffix(".later.json"))


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
@pytest.mark.parametrize("name", catalog.WORLDS)
def test_every_world_has_a_stored_snapshot_in_every_format(name, version):
    with np.load(STORED / f"v{version}" / f"{name}.npz") as arrays:
        assert json.loads(arrays["header"].tobytes())["format"] == version


def test_an_old_snapshot_passes_through_each_later_migration_in_turn(monkeypatch):
    def doubled(old):
        return Upgrade(state={"wet": 2 * old.array("wet", (3, 4), np.uint8), "note": b"two"})

    def renamed(old):
        state = {"soaked": old.array("wet", (3, 4), np.uint8) + 1, "said": old.content("note")}
        return Upgrade(settings={"chance": 0.5}, state=state)

    class Later(Rain):
        name = "rain"
        _snapshot_migrations = {FORMAT_VERSION: doubled, FORMAT_VERSION + 2: renamed}  # noqa: RUF012

        def _restore(self, snapshot):
            self.wet = snapshot.array("soaked", (3, 4), np.uint8)
            self.said = snapshot.content("said")

    rain = Rain(size=(4, 3), chance=1)
    rain.step(2)
    rain.save("rain.npz")
    monkeypatch.setattr("gridarium.core.snapshots.reading.FORMAT_VERSION", FORMAT_VERSION + 3)
    later = ga.load("rain.npz", world=Later)
    assert later.cells[:, 0].tolist() == [3, 3, 1]
    assert (later.said, later.settings.chance, later.steps) == (b"two", 0.5, 2)


def test_the_starting_file_travels_with_the_snapshot():
    Path("row.rle").write_text("3o!")
    ga.Life("row.rle", size=5).save("state.npz")
    Path("row.rle").write_text("o!")
    assert ga.load("state.npz").restarted().stats()["population"] == 3


def test_a_path_in_a_snapshot_is_never_opened():
    Path("secret.rle").write_text("3o!")
    world = rewritten(lambda header, _: header["settings"].update(pattern="secret.rle"))
    with pytest.raises(ga.GridariumError, match=r"no file 'secret\.rle'"):
        world.restarted()


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda header, _: header.update(format=99), "newer Gridarium"),
        (lambda header, _: header.update(steps=-1), "header cannot be read"),
        (lambda header, _: header.update(world="moon"), "not built in"),
        (lambda header, _: header["settings"].update(size=[700, 9]), "expected uint64"),
        (lambda header, _: header["settings"].update(size=[10**6, 10**6]), "the limit is"),
        (lambda header, _: header["settings"].update(size=None), "grid"),
        (lambda header, _: header["state"].update(cycle=[0, 0]), "'cycle'"),
        (lambda _, arrays: arrays.pop("state.before"), "missing"),
        (lambda _, arrays: arrays.update({"state.now": np.array([print])}), "not an array of num"),
    ],
)
def test_a_tampered_snapshot_is_refused(change, reason):
    with pytest.raises(ga.GridariumError, match=reason):
        rewritten(change)


def test_bits_beyond_the_edge_are_ignored():
    world = rewritten(lambda _, arrays: arrays["state.now"].fill(2**64 - 1))
    assert world.stats()["population"] == 70 * 9


def test_flipped_bytes_give_an_error_or_the_same_world():
    life = ga.Life(size=20, seed=1)
    life.save("state.npz")
    data, draw = Path("state.npz").read_bytes(), random.Random(1)
    for _ in range(400):
        damaged = bytearray(data)
        damaged[draw.randrange(len(data))] ^= 1 << draw.randrange(8)
        Path("damaged.npz").write_bytes(damaged)
        with suppress(ga.GridariumError):
            assert_array_equal(ga.load("damaged.npz").cells, life.cells)


def test_other_files_are_named_for_what_they_are():
    Path("text.npz").write_text("3o!")
    np.savez("plain.npz", cells=np.zeros(3))
    Rain().save("rain.npz")
    for name, world, reason in [
        ("absent.npz", None, "No such file"),
        ("text.npz", None, "not a snapshot"),
        ("plain.npz", None, "not a Gridarium snapshot"),
        ("rain.npz", None, "world=ItsClass"),
        ("rain.npz", ga.Life, "'rain', not 'life'"),
    ]:
        with pytest.raises(ga.GridariumError, match=reason):
            ga.load(name, world=world)


class Ant(ga.World):
    """With the kinds of attribute that people give a model."""

    colors = ("black", "#ffd700")

    def _setup(self):
        self.grid = np.zeros(self.settings.size[::-1], bool)
        self.place, self.heading, self.seen, self.best = (4, 4), 1j, set(), -np.inf
        self.history, self.trail, self.fuel = [], np.zeros((0, 2), int), np.float32(0.1)

    def _step(self):
        self.heading *= 1j if self.grid[self.place] else -1j
        self.grid[self.place] ^= True
        y, x = self.place
        self.place = (y + int(self.heading.imag)) % 9, (x + int(self.heading.real)) % 9
        self.seen.add(self.place)
        self.history.append(self.grid.sum())
        self.trail, self.visits = np.vstack([self.trail, self.place]), {self.place: self.steps}

    @property
    def cells(self):
        return self.grid.astype(np.uint8)


def test_a_world_of_your_own_keeps_every_attribute_that_it_can():
    ant = Ant(size=9)
    ant.step(40)
    ant.save("ant.npz")
    twin = ga.load("ant.npz", world=Ant)
    np.testing.assert_equal(vars(twin), vars(ant))
    assert {name: type(item) for name, item in vars(twin).items()} == {
        name: type(item) for name, item in vars(ant).items()
    }
    assert ant.render(ga.View(0, 0, 9, 9))[ant.grid][0].tolist() == [255, 215, 0]


@pytest.mark.parametrize(
    "value_of",
    [
        lambda _: deque([1]),
        lambda _: [np.zeros(3)],
        lambda _: np.zeros(2, object),
        lambda _: np.ma.masked_equal([1, 2], 2),
        lambda _: [float("inf")],
        lambda _: 10**30_000,
        lambda ant: ant._step,
        lambda ant: ant.grid[1:3, 1:3],
        lambda ant: [ant.history],
    ],
)
def test_it_names_any_attribute_that_it_cannot(value_of):
    ant = Ant(size=9)
    ant.memory = value_of(ant)
    with pytest.warns(ga.GridariumWarning, match=r"cannot hold Ant\.memory.*define _state"):
        ant.save("ant.npz")
    assert ga.load("ant.npz", world=Ant).place == ant.place


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda header, _: header["state"]["the literals"].update(seen="print(1)"), "'seen'"),
        (lambda header, _: header["state"]["the arrays"].update(grid=[[2**40], "|b1"]), "items"),
        (lambda _, arrays: arrays.update({"state.grid": np.zeros(3)}), "expected bool"),
        (lambda header, _: header["settings"].update(size=[8, 8]), "not of its size"),
    ],
)
def test_its_attributes_are_checked(change, reason):
    with pytest.raises(ga.GridariumError, match=reason):
        rewritten(change, Ant(size=9))


def test_no_method_can_be_replaced():
    ant = rewritten(
        lambda header, _: header["state"]["the literals"].update(_step="1"), Ant(size=9)
    )
    ant.step()
    assert ant.stats() == {"filled": 1}


def test_a_state_that_could_not_be_restored_is_not_saved():
    class Forgetful(Ant):
        def _state(self):
            return {"grid": self.grid}

    with pytest.raises(ga.GridariumError, match="must define _restore too"):
        Forgetful(size=9).save("ant.npz")


def test_saving_warns_of_an_array_that_is_too_large_to_open():
    class Small(ga.Settings):
        most_cells = 81

    class Historian(Ant):
        settings: Small

    ant = Historian(size=9)
    ant.past = np.zeros(5000)
    with pytest.warns(ga.GridariumWarning, match=r"Historian\.past has 5,000 items.*most_cells"):
        ant.save("ant.npz")
    with pytest.raises(ga.LimitError, match="raise most_cells"):
        ga.load("ant.npz", world=Historian)


def test_a_world_whose_cells_have_outgrown_its_size_opens_again():
    class History(Rain):
        def _step(self):
            self.wet = np.vstack([self.wet, 1 - self.wet[-1]])

    world = History(size=(5, 1))
    world.step(3)
    world.save("history.npz")
    assert ga.load("history.npz", world=History).cells[:, 0].tolist() == [0, 1, 0, 1]
