"""Looking at the page as a user does."""

from playwright.sync_api import expect

_PIXELS = """([red, green, blue]) => {
  const canvas = document.getElementById("stage");
  const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
  copy.drawImage(canvas, 0, 0);
  const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
  let count = 0, x = 0, y = 0;
  for (let i = 0; i < data.length; i += 4) {
    if (data[i] !== red || data[i + 1] !== green || data[i + 2] !== blue) continue;
    count += 1;
    x += (i / 4) % canvas.width;
    y += Math.floor(i / 4 / canvas.width);
  }
  return { count, x: x / count, y: y / count };
}"""


def pixels(page, color):
    """How many of the canvas's pixels have this colour, and where their middle is."""
    return page.evaluate(_PIXELS, list(color))


def readout(page, name):
    """One of the numbers that float over the world."""
    return int(page.inner_text(f"#readout-{name}").replace(",", ""))


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def show(page, world):
    """Click a world's tab."""
    button(page.get_by_role("navigation"), world).click()


def pause(page):
    button(page, "Pause").click()
    expect(button(page, "Play")).to_be_visible()


def wait_for_the_server(page):
    """Wait for a frame that the server drew after it had obeyed all that the page has sent.

    Commands are obeyed in order, and pointing at a cell is one whose answer comes in a frame.
    """
    page.get_by_role("heading", name="Gridarium").hover()
    expect(page.locator("#pointed")).to_be_empty()
    page.mouse.move(500, 400)
    expect(page.locator("#pointed")).not_to_be_empty()


def enter(page, setting, text):
    """Type a value into a setting's control."""
    page.get_by_label(setting, exact=True).fill(text)
    page.keyboard.press("Enter")


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end)
    page.mouse.up()
