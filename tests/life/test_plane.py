"""The open plane: its two engines, its memory, and numbers of any size."""

import signal
import threading
from contextlib import contextmanager, nullcontext
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from PIL import Image

import gridarium as ga
from gridarium.core import interrupts, machine
from gridarium.life import unbounded
from gridarium.life.plane import bit_tiles, building, chores, costs, store
from gridarium.life.plane.nodes import BYTES_PER_NODE
from gridarium.life.plane.plane import Plane
from gridarium.life.rules.colors import ALIVE, DEAD, NEWBORN
from tests.helpers import cropped
from tests.reference import life as reference

pytestmark = pytest.mark.kernel

LOPSIDED = (
    "MAPARYYfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA"
)
rules = st.sampled_from(["B3/S23", "B36/S23", "B2/S", "B1357/S1357", "B3678/S34678", LOPSIDED])

# What HashLife is paid for a jump, and the share of the tiles' time that is put by for it.
ENGINES = {"hashlife": (1e300, 1), "tiles": (-1e300, 1e-300), "switching": (-1e6, 1e3)}


@contextmanager
def engine(name):
    worth, share = ENGINES[name]
    with (
        mock.patch.object(costs.Ledger, "_worth", return_value=worth),
        mock.patch.multiple(costs, _SHARE_PUT_BY=share, _SHARE_IN_A_LONG_RUN=share),
    ):
        yield


def soup(seed, size=40, **more):
    return ga.Life(size=size, edges="open", density=0.4, seed=seed, **more)


def state(life):
    return life.bounds, life.stats(), life.cells.tolist()


@pytest.mark.parametrize("name", ENGINES)
@settings(max_examples=40)
@given(rules, st.integers(0, 999), st.integers(1, 70), st.lists(st.integers(1, 40), max_size=4))
def test_each_engine_agrees_with_the_reference(name, rule, seed, width, steps):
    life, margin = soup(seed, (width, 37), rule=rule), sum(steps)
    left, top, _, _ = life.bounds
    expected = reference.run(np.pad(life.cells, margin), margin, rule, "dead")
    with engine(name):
        for count in steps:
            life.step(count)
    assert life.stats() == {"population": expected.sum()}
    assert_array_equal(life.cells, cropped(expected))
    if expected.any():
        ys, xs = expected.nonzero()
        assert life.bounds[:2] == (left - margin + xs.min(), top - margin + ys.min())


def refills_the_table(_, jump, capacity):
    """The guard against thrashing, for a jump whose worth is made too high to set it off."""
    return jump.found > 50 * capacity


def step_with_more_memory_if_refused(life, count):
    """Some soups outgrow a tiny table when tiles are barred. The refusal must lose nothing."""
    end = life.steps + count
    try:
        life.step(count)
    except ga.LimitError:
        life.configure(max_memory=1)
        life.step(end - life.steps)


@settings(max_examples=25)
@given(st.integers(0, 999), st.lists(st.integers(1, 1500), min_size=1, max_size=4))
@example(222, [82, 938, 1149, 47])  # Its last jump does not fit.
def test_the_engines_agree_over_long_runs_with_little_memory(seed, steps):
    results = []
    for name, nodes in (("tiles", 10**7), ("switching", 10**7), ("hashlife", 1500), (None, 9000)):
        with mock.patch.object(unbounded, "most_bytes", return_value=nodes * BYTES_PER_NODE):
            life = soup(seed)
        guard = mock.patch.object(costs.Ledger, "is_thrashing", refills_the_table)
        step = step_with_more_memory_if_refused if name == "hashlife" else ga.Life.step
        with engine(name) if name else nullcontext(), guard if name else nullcontext():
            for count in steps:
                step(life, count)
        results.append(state(life))
    assert results[1:] == results[:-1]


def test_the_limit_on_memory_is_kept_by_collecting():
    tight, roomy = soup(1, 400, max_memory=1), soup(1, 400)
    collect, capacities = store.collect, []

    def collect_and_note(table, *more):
        capacities.append(len(table.levels))
        return collect(table, *more)

    with mock.patch.object(store, "collect", collect_and_note):
        tight.step(2**20)
    roomy.step(2**20)
    assert (tight.bounds, tight.stats()) == (roomy.bounds, roomy.stats())
    assert len(capacities) > 3
    assert max(capacities) * BYTES_PER_NODE <= 2**20


@contextmanager
def overhauls_in_small_pieces():
    """Have a small table behave as a vast one does, which takes many moments to rebuild."""
    with (
        mock.patch.object(store, "_NODES_REBUILT_IN_A_MOMENT", 0),
        mock.patch.object(chores, "NODES_PER_PIECE", 1000),
        mock.patch.object(Plane, "_enter_tiles", return_value=False),
    ):
        yield


def pauses_in_overhauls(life, goal):
    """Step towards a goal a moment at a time, and yield whenever the table is half rebuilt."""
    while life.steps < goal:
        with interrupts.for_at_most(0):
            life.step(goal - life.steps)
        if life._space._plane._store._overhaul:
            yield


def test_a_world_is_whole_at_each_pause_while_its_table_is_grown_or_collected():
    life, twin, pauses = soup(2, 150, max_memory=1), soup(2, 150), 0
    views = [ga.View(0, 0, 60, 60), ga.View(-(2**20), -(2**20), 64, 64, 2**-15)]
    with (
        overhauls_in_small_pieces(),
        mock.patch.object(store, "collect", wraps=store.collect) as collect,
    ):
        for _ in pauses_in_overhauls(life, 2**10):
            pauses += 1
            if pauses % 7:
                continue  # To look at them all would take seconds.
            twin.step(life.steps - twin.steps)
            assert state(life.copy()) == state(twin)
            for view in views:
                assert_array_equal(life.render(view), twin.render(view))
    twin.step(life.steps - twin.steps)
    assert state(life) == state(twin)
    assert pauses > 100
    assert collect.called


@pytest.mark.parametrize("pauses", [1, 5, 12, 40, 90])
def test_an_edit_or_a_new_rule_may_come_while_the_table_is_half_rebuilt(pauses):
    life, twin = soup(2, 150, max_memory=1), soup(2, 150)
    with overhauls_in_small_pieces():
        stepping = pauses_in_overhauls(life, 2**10)
        for _ in range(pauses):
            next(stepping)
    twin.step(life.steps)
    for world in (life, twin):
        world.configure(rule="B36/S23")
        world.paint("draw", 5, 5, to=(70, 30), radius=2)
        world.step(100)
    assert state(life) == state(twin)


@pytest.mark.parametrize("threads", [2, 3, 7])
def test_threads_share_the_tiles_with_the_same_result(threads):
    life = soup(1, (200, 130), threads=threads)
    expected = reference.run(np.pad(life.cells, 45), 45, "B3/S23", "dead")
    with (
        engine("tiles"),
        mock.patch.object(bit_tiles, "_WORK_PER_THREAD", 1),
        mock.patch.object(bit_tiles, "in_parallel", wraps=bit_tiles.in_parallel) as in_parallel,
    ):
        life.step(45)
    assert_array_equal(life.cells, cropped(expected))
    assert {call.args[1] for call in in_parallel.call_args_list} == {threads}


@pytest.mark.parametrize(("size", "threads"), [(2048, 1), (300, 2), (300, None)])
def test_tiles_keep_to_one_thread_if_told_to_or_if_they_are_few(size, threads):
    life = soup(1, size, threads=threads)
    with engine("tiles"), mock.patch.object(bit_tiles, "in_parallel") as in_parallel:
        life.run_until_settled(16)
    assert not in_parallel.called


def test_the_table_and_the_tiles_of_all_forks_share_one_limit():
    life, twin, shares = soup(1, 600, max_memory=1), soup(1, 600), []
    plane, run = life._space._plane, bit_tiles.BitTiles.run

    def run_and_note(*arguments):
        in_tiles = sum(each._bytes_in_tiles for each in plane._family.planes)
        size = in_tiles + (plane._store.capacity * BYTES_PER_NODE)
        shares.append(size / 2**20)
        return run(*arguments)

    with mock.patch.object(bit_tiles.BitTiles, "run", run_and_note):
        life.run_until_settled(300)
    twin.step(300)
    assert state(life) == state(twin)
    assert 0.5 < max(shares) <= 1.1


def test_a_pattern_is_built_alike_in_one_band_or_in_many():
    cells = ga.Life(size=(150, 400), density=0.01, seed=1).cells
    with mock.patch.object(building, "_WORDS_PER_BAND", 7):
        life = ga.Life(cells, edges="open")
    assert_array_equal(life.cells, cropped(cells))


def test_a_run_that_pauses_in_every_collection_still_finds_that_it_cannot_fit():
    with mock.patch.object(unbounded, "most_bytes", return_value=5000 * BYTES_PER_NODE):
        life = soup(1, rule="B2/S")
    with overhauls_in_small_pieces(), pytest.raises(ga.LimitError):
        for _ in zip(range(10**5), pauses_in_overhauls(life, 10**6), strict=False):
            pass


def test_a_pattern_that_cannot_fit_stops_whole():
    life = soup(1, rule="B2/S", max_memory="1MB")
    with pytest.raises(ga.GridariumError, match="need more than 1 MB"):
        life.step(10**6)
    twin = soup(1, rule="B2/S")
    twin.step(life.steps)
    assert state(life) == state(twin)
    life.configure(max_memory=100)
    life.step(8)


def test_the_default_memory_is_a_quarter_of_a_containers_limit(monkeypatch):
    Path("own_groups").write_text("0::/job\n")
    Path("groups/job").mkdir(parents=True)
    Path("groups/job/memory.max").write_text(f"{8 * 2**20}\n")
    monkeypatch.setattr(machine, "_OWN_GROUPS", Path("own_groups"))
    monkeypatch.setattr(machine, "_GROUPS", Path("groups"))
    monkeypatch.setattr(machine, "memory", machine.memory.__wrapped__)  # Without its cache.
    with pytest.raises(ga.LimitError, match="need more than 2 MB"):
        soup(1, size=1500, rule="B2/S").step(10**6)


@pytest.mark.parametrize(
    ("text", "megabytes"), [(80, 80), ("80 MB", 80), ("1.5g", 1536), ("2GiB", 2048)]
)
def test_memory_is_in_megabytes_unless_it_says(text, megabytes):
    assert ga.Life("acorn", max_memory=text).settings.max_memory == megabytes


@pytest.mark.parametrize("text", [0, "lots", "80kB", 80_000_000, -1, True])
def test_other_amounts_of_memory_are_refused(text):
    with pytest.raises(ga.GridariumError, match="like 500MB or 2GB"):
        ga.Life("acorn", max_memory=text)


def test_chaos_goes_to_tiles_and_comes_back_when_it_is_over():
    life = soup(1, 512)
    life.step(500)
    assert life._space._plane._tiles
    life.step(2**40)
    assert not life._space._plane._tiles


@pytest.mark.parametrize(("steps", "population"), [(10**6, 166_713), (2**40, 183_251_938_004)])
def test_gospers_gun_far_ahead(steps, population):
    life = ga.Life("gosper-gun")
    life.step(steps)
    assert life.stats() == {"population": population}


def test_generations_populations_and_coordinates_are_exact_at_any_size():
    glider, gun, turns = ga.Life("glider"), ga.Life("gosper-gun"), 7**400
    glider.step(4 * turns)
    assert glider.bounds == (turns, turns, 3, 3)
    assert_array_equal(glider.cells, ga.Life("glider").cells)
    assert glider.inspect(turns + 1, turns)["alive"]
    gun.step(30 * turns)
    assert gun.stats() == {"population": 36 + 5 * turns}
    for life, names in ((glider, ["a.rle", "a.mc"]), (gun, ["b.mc"])):
        with pytest.raises(ga.GridariumError, match="macrocell"):
            life.save("far.life")
        life.save("far.png")
        assert len(Image.open("far.png").getcolors()) == 2
        for name in names:
            life.save(name)
            twin = ga.Life(name)
            assert (twin.bounds, twin.stats(), twin.generation) == (
                life.bounds,
                life.stats(),
                life.steps,
            )


@pytest.mark.parametrize("name", ["huge.rle", "huge.cells", "huge.lif", "huge.life", "huge.npy"])
def test_something_astronomical_is_refused_with_advice(name):
    life = ga.Life("gosper-gun")
    life.step(2**40)
    with pytest.raises(ga.GridariumError, match="macrocell"):
        life.save(name)


def test_a_few_cells_far_apart_need_no_macrocell():
    text = "3o1000000000000$1000000000000b3o!"
    life = ga.Life.parse(text)
    life.step(2)
    for name in ("apart.life", "apart.lif", "apart.rle"):
        life.save(name)
        assert ga.Life(name).bounds == (0, 0, 10**12 + 3, 10**12 + 1)
    assert Path("apart.rle").read_text().endswith(f"\n{text}\n")


def test_ctrl_c_stops_a_long_jump_and_the_run_can_go_on():
    life = soup(1, 200, rule="B34/S34")
    life.copy().step(2**10)
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        life.step(2**60)
    twin = soup(1, 200, rule="B34/S34")
    twin.step(life.steps)
    assert state(life) == state(twin)


def test_a_jump_that_is_given_only_moments_still_arrives():
    life, twin, moments = soup(2, 60), soup(2, 60), 0
    twin.step(2**12)
    with engine("hashlife"), mock.patch.multiple(costs, _MOMENT=3000, _FIRST_STAKE=3000):
        while life.steps < 2**12:
            moments += 1
            with interrupts.for_at_most(0):
                life.step(2**12 - life.steps)
    assert moments > 100
    assert state(life) == state(twin)


@pytest.mark.parametrize("name", ["hashlife", "tiles"])
def test_a_new_rule_and_edits_take_effect_at_once(name):
    life = soup(3)
    with engine(name):
        life.step(64)
        life.paint("draw", -30, 5, to=(90, 20), radius=1)
        life.paint("erase", 20, 20, radius=9)
        life.step(16)
        expected = reference.run(np.pad(life.cells, 32), 32, "B36/S245", "dead")
        life.configure(rule="B36/S245")
        life.step(32)
    assert_array_equal(life.cells, cropped(expected))


@pytest.mark.parametrize("name", ["hashlife", "tiles"])
def test_newborn_cells_are_red_after_a_single_step(name):
    life = ga.Life("blinker")
    with engine(name):
        life.step(10)
        assert_array_equal(life.render(ga.View(0, 0, 4, 1))[0], [ALIVE, ALIVE, ALIVE, DEAD])
        life.step()
    life.paint("draw", 1, 2)
    for world in (life, life.copy()):
        assert_array_equal(
            world.render(ga.View(1, -1, 1, 4))[:, 0], [NEWBORN, ALIVE, NEWBORN, ALIVE]
        )
        assert world.inspect(1, 1) == {"alive": True, "newborn": True}


@pytest.mark.parametrize("block", [1, 2, 7, 16, 64])
def test_zoomed_out_a_pixel_is_lit_exactly_when_a_cell_under_it_is_alive(block):
    cells = ga.Life(size=448, density=0.0004, seed=1).cells
    picture = ga.Life(cells, edges="open").render(ga.View.of((0, 1, 448, 448), 1 / block))
    below = np.pad(cells[1:], ((0, 1), (0, 0))).reshape(448 // block, block, -1, block)
    assert_array_equal((picture != DEAD).any(axis=2), below.any(axis=(1, 3)))


@pytest.mark.parametrize("scale", [1, 3, 2.5, 7.3, 1 / 3, 0.37, 1 / 10])
@pytest.mark.parametrize("corner", [0, 0.1, 12.7, 1 / 3])
def test_the_plane_and_a_grid_put_the_same_cells_under_each_pixel(scale, corner):
    cells = ga.Life(size=700, density=0.02, seed=1).cells
    view = ga.View(corner, 2 * corner, 60, 50, scale)
    assert_array_equal(ga.Life(cells, edges="open").render(view), ga.Life(cells).render(view))
