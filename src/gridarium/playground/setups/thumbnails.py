"""The gallery's pictures: each preset, run for a while and drawn by its own world."""

from functools import cache

from gridarium.core.errors import collecting_warnings
from gridarium.core.files.images import png_bytes
from gridarium.core.geometry.view import View, whole_scale
from gridarium.core.pictures.framing import whole_view
from gridarium.core.world import World, has_an_end
from gridarium.playground.setups.starting import playground_defaults, preset_source

_WIDTH = 192
_HEIGHT = 144
_MOST_STEPS = 240
_MARGIN_CELLS = 2
_LEAST_CELLS_ACROSS = 10


@cache
def thumbnail(kind: type[World], preset: str) -> bytes:
    """A small PNG picture of a preset."""
    with collecting_warnings():  # They are for whoever loads the preset, and are dropped here.
        source = preset_source(kind, preset)
        world = kind(source, seed=1, **playground_defaults(kind, source))
        _run_for_a_while(world)
    if world.bounded:
        view = whole_view(world.bounds, None, world.display, longest_side=2 * _WIDTH)
    else:
        view = _view_around_the_pattern(world)
    return png_bytes(world.render(view))


def _run_for_a_while(world: World) -> None:
    if world.preset and world.preset.question:  # How a lesson turns out is for the pupil to find.
        world.step(min(world.default_steps // 20, _MOST_STEPS))
        return
    if has_an_end(world):
        world.run_until_settled()
        return
    two_fifths_of_a_run = (world.default_steps * 2) // 5
    world.step(min(two_fifths_of_a_run, _MOST_STEPS))
    world.step()  # A last step on its own lets the picture show what has just changed.


def _view_around_the_pattern(world: World) -> View:
    """A view of the thumbnail's size, with all that is in a world without edges in its middle."""
    padded = world.bounds.grown(_MARGIN_CELLS)
    across_to_fit_the_height = (padded.height * _WIDTH) // _HEIGHT
    cells_across = max(padded.width, across_to_fit_the_height, _LEAST_CELLS_ACROSS)
    scale = whole_scale(_WIDTH, cells_across)

    x, y, width, height = world.bounds
    left = x + (width - (_WIDTH / scale)) / 2
    top = y + (height - (_HEIGHT / scale)) / 2
    return View(left, top, _WIDTH, _HEIGHT, scale)
