"""Videos, as Chromium plays them."""

import base64
from pathlib import Path

import numpy as np
import pytest

import gridarium as ga
from tests.helpers import Rain

MIDDLE_PIXEL = """async (source) => {
  const video = Object.assign(document.createElement("video"), { src: source, muted: true });
  document.body.append(video);
  await new Promise((resolve, reject) => {
    video.requestVideoFrameCallback(resolve);
    video.play().catch(reject);
  });
  const context = new OffscreenCanvas(video.videoWidth, video.videoHeight).getContext("2d");
  context.drawImage(video, 0, 0);
  return [...context.getImageData(video.videoWidth / 2, video.videoHeight / 2, 1, 1).data];
}"""


# Without tags, a player guesses one coding for small videos and another for large ones.
@pytest.mark.parametrize(("color", "scale"), [((60, 170, 60), 80), ((220, 40, 90), 20)])
@pytest.mark.parametrize("kind", ["mp4", "webm"])
def test_a_video_is_played_in_the_colours_of_its_world(browser, kind, color, scale):
    world = Rain(size=10, chance=0)
    world.colors = [color]
    ga.animate(world, f"run.{kind}", steps=10, scale=scale)
    content = base64.b64encode(Path(f"run.{kind}").read_bytes()).decode()
    with browser.new_page() as page:
        *shown, _alpha = page.evaluate(MIDDLE_PIXEL, f"data:video/{kind};base64,{content}")
    assert np.abs(np.subtract(shown, color)).max() <= 3, shown
