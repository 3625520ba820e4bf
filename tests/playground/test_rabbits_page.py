import re

from playwright.sync_api import expect

import gridarium as ga
from gridarium.rabbits.pictures.palette import EARTH, FOX_FUR, RABBIT_FUR
from tests.helpers import eventually
from tests.playground.browsing import button, enter, pixels, readout, show


def test_the_fibonacci_lesson_opens_paused_and_shows_where_the_counts_part(visit):
    page = visit()
    show(page, "rabbits")
    button(page, "fibonacci").click()
    expect(button(page, "Play")).to_be_visible()
    expect(page.locator("#speed-text")).to_have_text("1 / s")
    eventually(lambda: pixels(page, RABBIT_FUR)["count"] > 1000)

    page.mouse.move(540, 415)
    expect(page.locator("#pointed")).to_contain_text("grass: 10")
    expect(page.locator("#pointed")).to_contain_text("rabbits: female, young, age 0, health 2")

    page.get_by_role("slider", name="Speed", exact=True).press("End")
    button(page, "Play").click()
    expect(page.locator("#fibonacci")).to_have_text("They part on turn 7: 9 pairs, not 13.")
    expect(page.locator("#panel td:nth-child(2)")).to_have_text(list("1123589"))
    expect(page.locator("#notice")).to_contain_text("no animals since turn")


def counted_pairs(page):
    return page.locator("#panel td:nth-child(2)")


def test_a_lesson_tells_its_answer_only_when_it_has_been_run_or_is_asked(visit):
    page = visit(ga.Rabbits("year"))
    side = page.locator("#side")
    expect(page.locator("#lesson")).to_contain_text("How many pairs will there be in month 12?")
    for _ in range(5):
        button(page, "Step").click()
    expect(counted_pairs(page)).to_have_text(list("112358"))
    titles = side.locator("[title]").evaluate_all("(all) => all.map((each) => each.title)")
    for answer in ("144", "Fibonacci", "sum of", "1, 1, 2", "ceiling", "waves"):
        assert answer not in " ".join([side.inner_text(), *titles])

    for _ in range(6):
        button(page, "Step").click()
    expect(side.get_by_text("144 pairs in month 12")).to_be_visible()
    expect(page.locator("#fibonacci")).to_contain_text("the sum of the two before")

    button(page, "foxes").click()
    expect(page.locator("#lesson")).to_contain_text("which peaks first?")
    expect(button(page, "Play")).to_be_visible()
    expect(side.get_by_text("waves of rabbits")).to_be_hidden()
    side.get_by_text("The answer").click()
    expect(side.get_by_text("waves of rabbits")).to_be_visible()


def test_the_table_follows_an_edit_on_the_current_turn_and_its_undoing(visit):
    page = visit(ga.Rabbits("year"))
    button(page, "Show the pattern").click()
    button(page, "Rabbits").click()
    page.mouse.click(400, 200)
    expect(page.locator("#panel th").last).to_have_text("2 \N{MULTIPLICATION SIGN} Fibonacci")
    button(page, "Undo").click()
    expect(page.locator("#panel th").last).to_have_text("Fibonacci")

    for _ in range(3):
        button(page, "Step").click()
    expect(counted_pairs(page)).to_have_text(list("1123"))
    page.mouse.click(400, 200)
    expect(page.locator("#fibonacci")).to_have_text("They part on turn 4: 4 pairs, not 3.")
    button(page, "Undo").click()
    expect(counted_pairs(page)).to_have_text(list("1123"))
    expect(page.locator("#fibonacci")).to_contain_text("So far")


def test_the_table_and_the_legend_follow_the_timeline_and_a_reload(visit):
    page = visit(ga.Rabbits("fibonacci"))
    verdict = page.locator("#fibonacci")
    legend = page.locator("figcaption").first

    def go_to(turn):
        page.get_by_label("Go to turn").fill(str(turn))
        page.keyboard.press("Enter")
        expect(page.locator("#readout-turn")).to_have_text(f"{turn:,}")

    go_to(300)
    expect(counted_pairs(page)).to_have_text(list("1123589"))
    go_to(5)
    expect(counted_pairs(page)).to_have_text(list("11235"))
    expect(verdict).to_contain_text("So far")
    expect(legend).to_have_text("rabbits 10")
    go_to(7)
    expect(legend).to_have_text("rabbits 18")
    page.reload()
    expect(verdict).to_have_text("They part on turn 7: 9 pairs, not 13.")

    button(page, "Restart").click()
    expect(counted_pairs(page)).to_have_text(["1"])
    expect(page.locator("#side")).not_to_contain_text("1, 1, 2", use_inner_text=True)


def test_the_table_says_so_when_the_samples_begin_after_turn_1(visit):
    world = ga.Rabbits("year")
    world.step(3)
    page = visit(world)
    expect(page.locator("#fibonacci")).to_contain_text("Turn 1 is not")
    expect(counted_pairs(page)).to_have_count(0)


def test_tools_work_and_rates_change_while_it_runs(visit):
    page = visit(ga.Rabbits("year"))
    for tool, x, color in (("Foxes", 400, FOX_FUR), ("Mow", 500, EARTH)):
        button(page, tool).click()
        page.mouse.click(x, 200)
        eventually(lambda color=color: pixels(page, color)["count"] > 0)
    assert readout(page, "foxes") == 2
    button(page, "Step").click()
    expect(page.locator("#readout-turn")).to_have_text("2")
    enter(page, "rabbit youth", "0")
    button(page, "Step").click()
    button(page, "Step").click()
    expect(page.locator("#readout-turn")).to_have_text("4")
    assert readout(page, "pairs") == 4
    expect(page.get_by_role("img", name="Foxes against rabbits")).to_be_visible()


def test_the_family_tree_grows_and_leads_to_an_animal_and_its_relatives(visit):
    page = visit(ga.Rabbits("year"))
    dots = page.locator("#family-tree circle")
    for _ in range(4):
        button(page, "Step").click()
    expect(dots).to_have_count(1 + 1 + 2 + 3 + 5)

    card = page.locator("#followed")
    dots.first.click()
    expect(card).to_contain_text("A male of age 4, health 2. It was not born here.")
    button(page, "daughter 4").click()
    expect(card).to_contain_text("Its mother is 2, and its father 1.")
    button(page, "Step").click()
    expect(card).to_contain_text("A female of age 3")
    button(page, "Stop following").click()
    expect(card).to_be_hidden()


def test_a_clicked_animal_is_followed_until_it_dies(visit):
    page = visit(ga.Rabbits("fibonacci", rabbit_fertile=1, rabbit_old=0))
    button(page, "Follow").click()
    page.mouse.click(540, 415)
    expect(page.locator("#followed")).to_contain_text("of age 0, health 2")
    eventually(lambda: pixels(page, (255, 228, 51))["count"] > 0)
    for _ in range(2):
        button(page, "Step").click()
    expect(page.locator("#followed")).to_contain_text("It is not alive on this turn.")


def test_the_box_for_foxes_brings_them_takes_them_away_and_brings_them_back(visit):
    world = ga.Rabbits(size=50, seed=1)
    world.step(80)
    page = visit(world)
    box = page.get_by_role("checkbox", name="foxes", exact=True)
    for _ in range(2):
        box.check()
        eventually(lambda: readout(page, "foxes") > 0)
        box.uncheck()
        eventually(lambda: readout(page, "foxes") == 0)


def test_a_new_species_has_a_brush_and_controls_which_last_through_a_link(visit):
    page = visit(ga.Rabbits("competition"))
    expect(page.locator("#readout-voles")).to_have_text("20")
    enter(page, "vole pairs", "4")
    expect(page.locator("#readout-voles")).to_have_text("8")
    button(page, "Voles").click()
    page.mouse.click(540, 415)
    expect(page.locator("#readout-voles")).to_have_text("10")

    expect(page).to_have_url(re.compile("vole_pairs=4.*data="))
    other = visit(url=page.url)
    expect(other.locator("#readout-voles")).to_have_text("10")


def test_a_trait_has_a_chart_and_a_key_to_its_colours(visit):
    page = visit(ga.Rabbits("selection"))
    expect(page.get_by_role("img", name="Chart: Rabbit speed")).to_be_visible()
    expect(page.locator("#trait-key")).to_contain_text("rabbit speed")
    page.get_by_label("color by").select_option("species")
    expect(page.locator("#trait-key")).to_be_hidden()
