"""A guest's world keeps to the guest's part of each limit, and so does any world made from it."""

from pathlib import Path

import numpy as np
import pytest

import gridarium as ga
from gridarium.core import limits, machine
from gridarium.core.files.source import Source
from gridarium.core.snapshots.reading import snapshot_in
from gridarium.core.world import build_within, copy_within, restore

SMALL_PART = 20
"""What the guest is left with when a test lowers a limit."""
LONG_ROW = "2000o!"


@pytest.fixture
def lower(monkeypatch):
    """A function that lowers a limit, so that a small pattern is past a guest's part of it."""

    def lower_limit(name, part=SMALL_PART):
        monkeypatch.setattr(limits, name, part * limits.GUEST_SHARE)

    return lower_limit


def text(content):
    return Source("text", content.encode())


def reopened(life):
    life.save("saved.npz")
    snapshot = snapshot_in(Source.read("saved.npz"), limits.GUEST)
    return restore(ga.Life, snapshot)


def cleared(life):
    cells = life.rle((0, 0, 1, 1))
    life.clear()
    life.stamp(cells, 0, 0)
    return life


DERIVED = {
    "built": lambda life: life,
    "copied": lambda life: life.copy(),
    "restarted": lambda life: life.restarted(),
    "reopened": reopened,
    "cleared": cleared,
    "the owner's": lambda life: copy_within(limits.GUEST, ga.Life(**dict(life.settings))),
}


@pytest.mark.parametrize(
    ("limit", "start", "settings"),
    [
        ("LIFE_WORDS", text(LONG_ROW), {}),
        ("LIFE_SIDE", None, {"size": (30, 2)}),
        ("LIFE_SIDE", None, {"rule": "B3/S23:T30,2"}),
        ("LIFE_SIDE", text("x = 1, y = 1, rule = B3/S23:T30,2\no!"), {}),
        ("LIFE_CELLS", text("x = 1, y = 1, rule = B3/S23:T6,6\no!"), {}),
        ("LIFE_CELLS", np.ones((6, 6)), {"edges": "open"}),
    ],
)
def test_a_guest_cannot_start_from_what_the_owner_can(lower, limit, start, settings):
    lower(limit)
    ga.Life(start, **settings)
    with pytest.raises(ga.LimitError):
        build_within(limits.GUEST, ga.Life, start, **settings)


@pytest.mark.parametrize("derive", DERIVED.values(), ids=DERIVED)
@pytest.mark.parametrize(
    ("limit", "part", "use"),
    [
        ("LIFE_CELLS", 1000, lambda life: life.cells),
        ("LIFE_LISTED_LEAVES", 20, lambda life: life.rle()),
        ("LIFE_LISTED_LEAVES", 20, lambda life: life.clear((0, 0, 2000, 1))),
        ("LIFE_SELECTED_CELLS", 100, lambda life: life.rle((0, 0, 2000, 1))),
        ("LIFE_SELECTED_CELLS", 100, lambda life: life.as_stamp(LONG_ROW)),
        ("LIFE_WORDS", 20, lambda life: life.stamp(LONG_ROW, 0, 0)),
        ("LIFE_WORDS", 20, lambda life: life.identify(1, box=(0, 0, 2000, 1))),
        ("FILE_BYTES", 1000, lambda life: life.save("row.cells")),
    ],
)
def test_a_guest_cannot_do_what_the_owner_can(lower, derive, limit, part, use):
    owners = ga.Life.parse("o!")
    guests = derive(build_within(limits.GUEST, ga.Life, text("o!")))
    for life in (owners, guests):
        life.stamp(LONG_ROW, 0, 0)
    lower(limit, part)
    use(owners)
    with pytest.raises(ga.LimitError):
        use(guests)


def test_a_macrocell_is_listed_only_within_the_guests_part(lower):
    ga.Life.parse(LONG_ROW).save("row.mc")
    lower("LIFE_LISTED_LEAVES")
    ga.Life("row.mc", size=(2000, 1))
    with pytest.raises(ga.LimitError):
        build_within(limits.GUEST, ga.Life, Path("row.mc"), size=(2000, 1))


@pytest.mark.parametrize(
    ("limit", "settings"), [("LIFE_SNAPSHOT_BYTES", {}), ("LIFE_SIDE", {"size": (30, 3)})]
)
def test_a_guest_cannot_open_a_snapshot_that_the_owner_can(lower, limit, settings):
    life = ga.Life("glider", **settings)
    lower(limit)
    with pytest.raises(ga.GridariumError, match=r"more nodes than there is room for|20 a side"):
        reopened(life)
    assert ga.load("saved.npz").rle() == life.rle()


@pytest.mark.parametrize("derive", DERIVED.values(), ids=DERIVED)
@pytest.mark.slow
def test_a_guest_has_a_part_of_the_default_memory_whatever_they_ask_for(derive, monkeypatch):
    monkeypatch.setattr(machine, "memory", lambda: 4 * limits.GUEST_SHARE * 2**20)
    life = derive(build_within(limits.GUEST, ga.Life, text("o!"), rule="B2/S", max_memory=500))
    life.stamp(np.random.default_rng(1).random((1000, 1000)) < 0.1, 9, 9)
    with pytest.raises(ga.LimitError, match="need more than 1 MB"):
        life.step(10**6)
    life.configure(max_memory=900)
    with pytest.raises(ga.LimitError, match="need more than 1 MB"):
        life.step(10**6)
