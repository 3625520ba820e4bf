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
    return int(page.inner_text(f"#readout-{name}").replace(",", ""))


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def show(page, world):
    button(page.get_by_role("navigation"), world).click()


def pause(page):
    button(page, "Pause").click()
    expect(button(page, "Play")).to_be_visible()


def enter(page, setting, text):
    page.get_by_label(setting, exact=True).fill(text)
    page.keyboard.press("Enter")


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end)
    page.mouse.up()
