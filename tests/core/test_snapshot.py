import json
import random
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gridarium as ga
from gridarium import catalog
from gridarium.core.snapshot import FORMAT_VERSION
from tests.helpers import ROOT, Rain

STORED = ROOT / "tests" / "data" / "snapshots"


def rewritten(change):
    """Load a snapshot of Life after `change(header, arrays)`."""
    ga.Life(size=(70, 9), seed=1).save("state.npz")
    arrays = dict(np.load("state.npz"))
    header = json.loads(arrays["header"].tobytes())
    change(header, arrays)
    arrays["header"] = np.frombuffer(json.dumps(header).encode(), np.uint8)
    np.savez("state.npz", **arrays)
    return ga.load("state.npz")


@pytest.mark.parametrize("path", sorted(STORED.glob("*/*.npz")), ids=lambda path: path.stem)
def test_stored_snapshots_still_open_whole(path):
    expected = json.loads(path.with_suffix(".json").read_text())
    world = ga.load(path)
    assert expected["summary"].items() <= world.summary().items()
    assert ["".join(chr(48 + cell) for cell in row) for row in world.cells] == expected["cells"]
    world.step(10)
    assert expected["stats ten steps on"].items() <= world.stats().items()


@pytest.mark.parametrize("name", catalog.WORLDS)
def test_every_world_has_a_stored_snapshot_in_this_format(name):
    assert (STORED / f"v{FORMAT_VERSION}" / f"{name}.npz").exists()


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
