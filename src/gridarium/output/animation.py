"""A run as a GIF or a video."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gridarium.core import limits
from gridarium.core.errors import NoResultError, collecting_warnings
from gridarium.core.files.names import PathLike, as_path, kind_of
from gridarium.core.files.writing import atomic_write
from gridarium.core.geometry.bounds import Bounds
from gridarium.core.geometry.view import View, whole_scale
from gridarium.core.parsing.numbers import divide_rounding_up, parse_count
from gridarium.core.pictures.framing import whole_view
from gridarium.core.world import TO_THE_END, World
from gridarium.output.encoders import KINDS, encoder_for
from gridarium.output.plan import Plan
from gridarium.output.recorder import LimitedRecorder
from gridarium.output.run import run

_USUAL_FPS = 25
_USUAL_FRAMES = 200
_MOST_FPS = 50  # Browsers slow down any GIF that is faster.
_LEAST_OPEN_MARGIN = 16


def animate(
    world: World,
    path: PathLike,
    steps: int | None = None,
    *,
    every: int | None = None,
    scale: int | None = None,
    fps: int | None = None,
    until_settled: bool = False,
) -> None:
    """Run the world and write a .gif, .mp4 or .webm, with a frame for every `every` steps.

    A run to the end gets about 200 frames unless `every` is given. `scale` is pixels per cell.
    Video needs the `video` extra.
    """
    plan = Plan.of(world, steps, every, until_settled)
    run(world, plan, [AnimationFile(as_path(path), world, plan, scale, fps)])


class AnimationFile(LimitedRecorder):
    """A recorder that draws a frame at each sample."""

    def __init__(self, path: Path, world: World, plan: Plan, scale: int | None, fps: int | None):
        super().__init__(plan, limits.ANIMATION_FRAMES, "frames")
        if plan.steps == TO_THE_END and not plan.is_every_given:
            self.every = max(1, divide_rounding_up(_steps_to_the_end(world), _USUAL_FRAMES))
        self._path = path
        self._encoder = encoder_for(kind_of(path, KINDS))
        natural_fps = max(1, min(round(world.rate), _USUAL_FPS))
        self._fps = natural_fps if fps is None else parse_count("fps", fps, 1, _MOST_FPS)
        self._shown = world.bounds if world.bounded else _with_room(world.bounds)
        self._view = whole_view(self._shown, scale, world.display, limits.ANIMATION_SIDE)

    @contextmanager
    def open(self, world: World) -> Iterator[None]:
        size = self._view.width, self._view.height
        with atomic_write(self._path) as stream, self._encoder(stream, size, self._fps) as add:
            self._add_frame = add
            yield

    def keep(self, world: World) -> None:
        if not self._shown.contains(world.bounds):
            self._zoom_out(_with_room(self._shown.union(world.bounds)))
        self._add_frame(world.render(self._view))

    def _zoom_out(self, bounds: Bounds) -> None:
        """Keep a world without edges in the frame as it spreads."""
        width, height = self._view.width, self._view.height
        scale = min(whole_scale(width, bounds.width), whole_scale(height, bounds.height))
        across, down = int(width / scale), int(height / scale)
        x = bounds.x - ((across - bounds.width) // 2)
        y = bounds.y - ((down - bounds.height) // 2)
        self._shown = Bounds(x, y, across, down)
        self._view = View(x, y, width, height, scale)


def _steps_to_the_end(world: World) -> int:
    """The length of the run, found by a rehearsal, which is cheap beside the drawing.

    The rehearsal's warnings and failure are dropped, because the real run gives them again.
    """
    twin = world.copy()
    with collecting_warnings(), suppress(NoResultError):
        twin.run_until_settled()
    return twin.steps - world.steps


def _with_room(bounds: Bounds) -> Bounds:
    """The bounds of a world without edges, with a margin into which it can spread."""
    longest_side = max(bounds.width, bounds.height)
    return bounds.grown(max(_LEAST_OPEN_MARGIN, longest_side // 8))
