"""The playground gives its own values to settings that nobody has set."""

import runpy
from pathlib import Path

import pytest
from playwright.sync_api import expect

from gridarium.playground.setups.thumbnails import thumbnail
from tests.helpers import eventually
from tests.plate import Plate, PlateSettings, add_to_the_catalog
from tests.playground.browsing import pause, wait_for_the_server
from tests.playground.driving import Driver


@pytest.fixture(autouse=True)
def _cooling_is_the_playgrounds_default(monkeypatch):
    add_to_the_catalog(monkeypatch)
    monkeypatch.setattr(Plate, "_playground_settings", {"cooling": True})


def cooling_after_following(link):
    page = Driver("plate")
    page.follow(link)
    assert page.problems == []
    return page.world.settings.cooling


def test_a_first_visit_a_preset_and_an_upload_have_it_unless_the_preset_decides():
    page = Driver("plate")
    assert page.world.settings.cooling is True
    page.do("preset", name="lagged")
    assert page.world.settings.cooling is False
    page.do("preset", name="bare")
    assert page.world.settings.cooling is True
    Plate().save("cells.npy")
    page.open("cells.npy", Path("cells.npy").read_bytes())
    assert page.world.settings.shape == "cells.npy"
    assert page.world.settings.cooling is True


@pytest.mark.parametrize(
    ("fields", "cooling"),
    [
        ({}, True),
        ({"preset": "bare"}, True),
        ({"preset": "lagged"}, False),
        ({"cooling": "false"}, False),
    ],
)
def test_an_address_has_it_unless_it_says_otherwise(fields, cooling):
    assert cooling_after_following({"world": "plate", **fields}) is cooling


def test_a_thumbnail_has_it(monkeypatch):
    cooled = thumbnail.__wrapped__(Plate, "bare")
    monkeypatch.setattr(Plate, "_playground_settings", {})
    assert thumbnail.__wrapped__(Plate, "bare") != cooled


@pytest.mark.parametrize(
    ("given", "steps", "shown"), [(None, 0, True), (False, 0, False), (None, 1, None)]
)
def test_a_callers_world_has_it_if_it_has_neither_chosen_nor_begun(given, steps, shown):
    world = Plate(cooling=given)
    world.step(steps)
    assert Driver(world).world.settings.cooling is shown
    assert world.settings.cooling is given


def test_a_snapshot_keeps_its_own_settings_and_so_does_its_link(monkeypatch):
    monkeypatch.setattr(PlateSettings, "kept_across_presets", ("cooling",))
    Plate().save("saved.npz")
    page = Driver("plate")
    page.open("saved.npz", Path("saved.npz").read_bytes())
    assert page.world.settings.cooling is None
    assert cooling_after_following(page.link()) is None
    page.do("preset", name="bare")
    assert page.world.settings.cooling is True


@pytest.mark.parametrize("step", [0, 2])
def test_switching_it_off_lasts(step, monkeypatch):
    monkeypatch.setattr(PlateSettings, "kept_across_presets", ("cooling",))
    page = Driver("plate")
    page.go(step)
    page.change("cooling", False)
    assert cooling_after_following(page.link()) is False
    page.do("restart")
    assert page.world.settings.cooling is False
    page.do("preset", name="bare")
    assert page.world.settings.cooling is False


@pytest.mark.parametrize(("cooling", "flag"), [(True, "--cooling"), (False, "--no-cooling")])
def test_the_recipes_spell_it_out(cooling, flag):
    page = Driver("plate")
    if not cooling:
        page.change("cooling", False)
    page.go(3)
    assert flag in page.recipe("command")["text"].split()
    Path("recipe.py").write_text(page.recipe("python")["text"])
    world = runpy.run_path("recipe.py")["world"]
    assert world.settings.cooling is cooling
    assert world.stats() == page.world.stats()


def test_it_is_a_checkbox_that_stays_unticked_through_a_reload(visit):
    page = visit(Plate())
    pause(page)
    box = page.get_by_role("checkbox", name="cooling")
    expect(box).to_be_checked()
    page.keyboard.press("r")
    wait_for_the_server(page)
    box.uncheck()
    eventually(lambda: "cooling=false" in page.evaluate("location.hash"))
    page.reload()
    expect(page.locator("#setting-cooling")).not_to_be_checked()
