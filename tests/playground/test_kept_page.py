"""In the page: work that outlasts the server, and links that hold it."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

import gridarium as ga
from gridarium.core import limits
from tests.helpers import eventually
from tests.playground.browsing import button, drag, readout, show, wait_for_the_server

_STORED_EDITS = """async () => {
  const { allCards } = await import("./kept/shelf.js");
  return (await allCards()).map((card) => card.editCount).sort();
}"""


def draw_a_line(page, y=300):
    """Draw in Life, and give the population once the browser has stored that."""
    stored = page.evaluate(_STORED_EDITS)
    if button(page, "Draw").get_attribute("aria-pressed") != "true":
        button(page, "Draw").click()
    drag(page, (400, y), (600, y))
    wait_for_the_server(page)
    eventually(lambda: sum(page.evaluate(_STORED_EDITS)) >= sum(stored) + 2)
    return page.inner_text("#readout-population")


def open_empty_life(visit, link, **how):
    url = f"{link.url}#world=life&preset=empty&seed=1"
    return visit(url=url, **how)


def start_again(link, serve, **how):
    link.cut()
    link.target = serve(**how)
    link.mend()


def test_every_worlds_work_comes_back_to_a_page_that_stayed_open(visit, relay, serve):
    link = relay()
    page = open_empty_life(visit, link)
    drawn = draw_a_line(page)
    ga.Sand("u-tube", size=(60, 40)).save("mine.png", scale=1)
    page.set_input_files("#file", "mine.png")
    expect(page.locator("#keeping")).to_contain_text("is for Sand")
    expect(page.locator("#description")).to_contain_text("mine.png")

    start_again(link, serve)
    expect(page.locator("#keeping")).to_contain_text("Your work on “mine.png” is back")
    expect(page.locator("#description")).to_contain_text("mine.png")
    expect(button(page, "Play")).to_be_visible()
    show(page, "life")
    expect(page.locator("#readout-population")).to_have_text(drawn)


@pytest.mark.parametrize("host", [None, "127.0.0.1"], ids=["owner", "guest"])
def test_work_comes_back_to_a_new_page_and_stays_deleted(visit, relay, serve, host):
    link = relay(host=host)
    first = open_empty_life(visit, link)
    drawn = draw_a_line(first)
    first.close()

    start_again(link, serve, host=host)
    page = visit(url=link.url, beside=first)
    expect(page.locator("#readout-population")).to_have_text(drawn)
    button(page, "Your work").click()
    expect(page.locator("#sheet")).to_contain_text("of 200 MB")
    button(page, "Delete Life: empty").click()
    expect(page.locator("#sheet")).to_contain_text("Nothing is kept")
    page.reload()
    expect(page.locator("#readout-population")).to_have_text(drawn)
    wait_for_the_server(page)
    page.close()

    start_again(link, serve, host=host)
    page = visit(url=link.url, beside=first)
    expect(button(page, "soup")).to_have_attribute("aria-pressed", "true")
    assert page.evaluate(_STORED_EDITS) == []


def test_a_preset_or_another_page_does_not_overwrite_earlier_work(visit, relay):
    link = relay()
    page = open_empty_life(visit, link)
    one_line = draw_a_line(page)
    other = visit(url=link.url, beside=page)
    expect(other.locator("#readout-population")).to_have_text(one_line)
    draw_a_line(other, y=400)
    draw_a_line(page, y=450)
    eventually(lambda: page.evaluate(_STORED_EDITS) == [4, 4])

    two_lines = page.inner_text("#readout-population")
    button(page, "block").click()
    expect(page.locator("#readout-population")).to_have_text("4")
    button(page, "Your work").click()
    page.locator(".works li > button").first.click()
    expect(page.locator("#readout-population")).to_have_text(two_lines)


def test_another_world_that_is_asked_for_is_not_covered_by_earlier_work(visit, relay, serve):
    link = relay(ga.Life("empty"))
    first = visit(url=link.url)
    drawn = draw_a_line(first)
    first.close()
    start_again(link, serve, world=ga.Life("empty"))
    again = visit(url=link.url, beside=first)
    expect(again.locator("#readout-population")).to_have_text(drawn)
    again.close()

    start_again(link, serve, world=ga.Life("block"))
    page = visit(url=link.url, beside=first)
    assert readout(page, "population") == 4
    expect(page.locator("#keeping")).to_contain_text("under Your work")


def test_the_oldest_work_makes_room_and_the_page_says_so(visit, monkeypatch):
    monkeypatch.setattr(limits, "PLAYGROUND_KEPT_WORKS", 1)
    page = visit()
    for name in ("first.rle", "second.rle"):
        Path(name).write_text("3o!")
        page.set_input_files("#file", name)
        expect(page.locator("#description")).to_contain_text(name)
    expect(page.locator("#keeping")).to_contain_text("oldest work was deleted: first.rle.")


def test_a_browser_that_will_not_store_is_told_of(visit):
    page = visit(ga.Life("empty"))
    page.evaluate("""() => { IDBObjectStore.prototype.put = () => {
        throw new DOMException("full", "QuotaExceededError"); }; }""")
    button(page, "Draw").click()
    page.mouse.click(500, 400)
    expect(page.locator("#keeping")).to_contain_text("would not keep your work")


def test_a_link_hands_a_drawing_in_or_both_ends_say_that_it_cannot(visit, relay, monkeypatch):
    page = open_empty_life(visit, relay())
    drawn = draw_a_line(page)
    eventually(lambda: "work.data=" in page.evaluate("location.hash"))
    teacher = visit(url=page.evaluate("location.href"))
    expect(teacher.locator("#readout-population")).to_have_text(drawn)

    monkeypatch.setattr(limits, "PLAYGROUND_LINK_CHARACTERS", 40)
    draw_a_line(page, y=400)
    expect(page.locator("#keeping")).to_contain_text("too small for this drawing")
    button(page, "Save").click()
    button(page, "Copy link").click()
    expect(page.locator("#sheet .hint")).to_contain_text("too small for this drawing")
    teacher.goto(page.get_by_label("The text").input_value())
    expect(teacher.locator("#problem")).to_contain_text("lacks its drawing")
