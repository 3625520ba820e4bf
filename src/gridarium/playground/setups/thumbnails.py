"""The gallery's pictures: each preset, run for a while and drawn by its own world."""

from functools import cache

from gridarium.core.errors import collecting_warnings
from gridarium.core.files.images import png_bytes
from gridarium.core.geometry.view import View, whole_scale
from gridarium.core.pictures.framing import whole_view
from gridarium.core.world import World, has_an_end
from gridarium.playground.setups.menu import preset_source

_WIDTH, _HEIGHT = 192, 144
_MOST_STEPS = 240
_LEAST_CELLS_ACROSS = 10


@cache
def thumbnail(kind: type[World], preset: str) -> bytes:
    """As a PNG."""
    with collecting_warnings():
        world = kind(preset_source(kind, preset), seed=1)
        if has_an_end(world):
            world.run_until_settled()
        else:
            world.step(min(world.default_steps * 2 // 5, _MOST_STEPS))
            world.step()
    if world.bounded:
        return png_bytes(world.render(whole_view(world.bounds, None, world.display, 2 * _WIDTH)))
    x, y, width, height = world.bounds
    across = max(width + 4, (height + 4) * _WIDTH // _HEIGHT, _LEAST_CELLS_ACROSS)
    scale = whole_scale(_WIDTH, across)
    left, top = x + (width - _WIDTH / scale) / 2, y + (height - _HEIGHT / scale) / 2
    return png_bytes(world.render(View(left, top, _WIDTH, _HEIGHT, scale)))
