"""Makes the pictures of the manual's guides and lessons, by following their own text."""

import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

DOCS = Path(__file__).parent.absolute()
PICTURES = DOCS / "pictures"
GRIDARIUM = [sys.executable, "-m", "gridarium"]
_BLOCK = re.compile(r"^```(console|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
_PICTURE = re.compile(r"!\[[^]]*\]\(pictures/([^)]+)\)")


def follow(page: Path) -> None:
    """Run a page's examples, and keep those of their files that it shows."""
    text = page.read_text()
    with tempfile.TemporaryDirectory() as folder:
        for language, code in _BLOCK.findall(text):
            commands = [[sys.executable, "-c", code]]
            if language == "console":
                commands = [GRIDARIUM + shlex.split(line)[1:] for line in code.splitlines()]
            for command in commands:
                subprocess.run(command, cwd=folder, check=True)
        for name in _PICTURE.findall(text):
            if Path(folder, name).exists():
                keep(Path(folder, name))


def keep(picture: Path) -> None:
    """Copy a picture into the manual. A still takes a third of the room in 256 colours."""
    if picture.suffix == ".gif":
        shutil.copy(picture, PICTURES)
    else:
        Image.open(picture).convert("RGB").quantize().save(PICTURES / picture.name, optimize=True)


def photograph_the_playground() -> None:
    command = [*GRIDARIUM, "play", "--no-browser"]
    server = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    try:
        address = re.findall(r"http://\S+", server.stderr.readline())[0]
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1280, "height": 760})
            page.goto(address)
            _photograph(page, "rabbits", "year", 7, "teaching-rabbits.png")
            _photograph(page, "sand", "kettle", 2400, "teaching-kettle.png")
            _photograph(page, "life", "r-pentomino", 300, "teaching-life.png")
    finally:
        server.terminate()


def _photograph(page: Page, world: str, preset: str, time: int, name: str) -> None:
    page.locator("nav").get_by_text(world.capitalize()).click()
    page.get_by_role("button", name=preset, exact=True).click(timeout=300_000)
    page.wait_for_timeout(1000)
    page.get_by_label("Go to").fill(str(time))
    page.keyboard.press("Enter")
    expect(page.locator("#readout dd").first).to_have_text(f"{time:,}", timeout=60_000)
    if world == "rabbits":
        page.locator("#family-tree").scroll_into_view_if_needed()
    page.wait_for_timeout(1500)
    with tempfile.TemporaryDirectory() as folder:
        page.screenshot(path=Path(folder, name))
        keep(Path(folder, name))


if __name__ == "__main__":
    for guide in sorted(DOCS.glob("*.md")):
        if _PICTURE.search(guide.read_text()):
            follow(guide)
    photograph_the_playground()
