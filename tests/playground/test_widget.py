"""The notebook widget's script, in Chromium, joined to a real Player by the simplest of hosts."""

from playwright.sync_api import expect

import gridarium as ga
from gridarium.core.pictures.notebook import player_for
from tests.playground.browsing import button

HOST = """async ([source, state]) => {
  const listeners = {};
  window.unanswered = 0;
  const model = {
    get: (name) => (name === "picture" ? new Uint8Array(state.picture) : state[name]),
    on: (event, listener) => { listeners[event] = listener; },
    async send(message) {
      window.unanswered++;
      const [next, answer] = await window.kernel(message);
      const changed = Object.keys(next).filter((name) => `${next[name]}` !== `${state[name]}`);
      state = next;
      for (const name of changed) listeners[`change:${name}`]?.();
      listeners["msg:custom"](answer);
      window.unanswered--;
    },
  };
  const script = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  (await import(script)).default.render({ model, el: document.body });
}"""


def test_step_play_and_pause(browser):
    life = ga.Life("glider")
    player, answers = player_for(life), []
    player.send = answers.append

    def state():
        return {"picture": list(player.picture), "caption": player.caption, "rate": player.rate}

    def kernel(message):
        player._take_steps(None, message, [])
        return state(), answers.pop()

    page = browser.new_page()
    page.clock.install()
    page.expose_function("kernel", kernel)
    page.evaluate(HOST, [str(player._esm), state()])
    button(page, "Step").click()
    expect(page.locator("span")).to_contain_text("generation 1 ")
    button(page, "Play").click()
    page.wait_for_function("parseInt(document.querySelector('span').textContent.slice(10)) > 4")
    button(page, "Pause").click()
    page.wait_for_function("window.unanswered === 0")
    steps = life.steps
    page.clock.run_for(5000)
    page.wait_for_function("window.unanswered === 0")
    assert life.steps == steps
    expect(page.locator("span")).to_contain_text(f"generation {steps} ")
    page.wait_for_function("document.querySelector('img').complete")
    assert page.locator("img").evaluate("(image) => image.naturalWidth") > 100
    page.close()
