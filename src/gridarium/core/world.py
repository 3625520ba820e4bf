"""The contract between a world and everything that runs, shows or saves one."""

import copy
import inspect
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from functools import cached_property, partial
from typing import Any, ClassVar, Self, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import ValidationError, validate_call

from gridarium.core import interrupts, limits
from gridarium.core.errors import NoResultError, SettingError, quote, suggest, warn
from gridarium.core.files.arrays import plain, write_npy
from gridarium.core.files.names import PathLike, as_path, kind_of
from gridarium.core.files.source import Source
from gridarium.core.geometry.bounds import FARTHEST_CELL, Bounds, Indices
from gridarium.core.geometry.brush import stroke
from gridarium.core.geometry.projection import area_of
from gridarium.core.geometry.view import View
from gridarium.core.limits import Allowance
from gridarium.core.parsing.numbers import parse_count
from gridarium.core.parsing.validation import first_mistake
from gridarium.core.parts import Action, Color, Display, Format, Preset, Tool
from gridarium.core.pictures.drawing import Picture, draw_grid
from gridarium.core.pictures.fields import USUAL_COLORS, colors_of_cells
from gridarium.core.pictures.framing import Course, whole_view
from gridarium.core.pictures.shots import Area, Shot
from gridarium.core.pictures.stills import save_still
from gridarium.core.settings.arguments import (
    Arguments,
    changed_settings,
    draw_seed,
    name_arguments,
    preset_named,
    read_files,
    settings_from,
)
from gridarium.core.settings.misplaced import naming_misplaced_files
from gridarium.core.settings.model import Settings
from gridarium.core.settings.specs import specs
from gridarium.core.snapshots.attributes import attributes_of, restore_attributes
from gridarium.core.snapshots.checking import warn_unless_it_opens
from gridarium.core.snapshots.generators import restore_generator, state_of_generator
from gridarium.core.snapshots.reading import Migration, Snapshot
from gridarium.core.snapshots.writing import write_snapshot

AnyWorld = TypeVar("AnyWorld", bound="World")

DEFAULT_STEPS = 1000
TO_THE_END = 2**62
"""A number of steps that stands for "until it is finished"."""
SETTLE_CAP = 100_000
"""The most steps that a run waits for a world without an end to settle, unless it is told."""

_RESIZED = "the cells were resized"
"""The key that marks the snapshot of a world whose `cells` no longer match its `bounds`."""

_watched: ContextVar["World | None"] = ContextVar("watched", default=None)
"""The world that `step_watching` is stepping."""


class World(ABC):
    """A grid that changes step by step.

    Callers use the members without an underscore. A subclass annotates `settings` with its
    `Settings` class and supplies `colors`, `cells`, `_setup` and `_step`. The other hooks, at the
    end of this class, and every other member have defaults.
    """

    settings: Settings

    name: ClassVar[str]
    settings_model: ClassVar[type[Settings]] = Settings
    colors: Sequence[Color | str] = USUAL_COLORS
    """The colour of each value in `cells`: like (64, 164, 223), "#40a4df" or "teal".

    For cells that are real numbers, they are the stops of a gradient, or a colour map's name.
    """
    color_range: tuple[float, float] | None = None
    """The values at the two ends of a colour map. If None, each picture's least and greatest."""
    presets: ClassVar[Mapping[str, Preset]] = {}
    formats: ClassVar[Mapping[str, Format]] = {
        ".png": Format("a picture", lambda world, path: world.save(path)),
        ".npy": Format("the cells", lambda world, path: write_npy(world.cells, path)),
        ".npz": Format("a snapshot", lambda world, path: world._save_snapshot(path), readable=True),
    }
    actions: ClassVar[Mapping[str, Action]] = {}
    """The methods that `act` may call."""
    outcomes: ClassVar[tuple[str, ...]] = ()
    """The keys that `summary` gains once it has settled, the time first."""
    display: Display = Display()

    def __init_subclass__(cls) -> None:
        """Fill in a subclass's `name` and `settings_model`, and warn of what it defines in vain."""
        cls.name = vars(cls).get("name", cls.__name__.lower())
        annotations = inspect.get_annotations(cls, eval_str=True)
        assigned = vars(cls).get("settings")
        if isinstance(assigned, type):  # `settings = Mine` is an easy slip for `settings: Mine`.
            annotations["settings"] = assigned
        cls.settings_model = annotations.get("settings", cls.settings_model)
        _warn_of_idle_overrides(cls)

    def __init__(self, start: Any = None, /, *, threads: int | None = None, **settings: Any):
        """Start from a preset's name, a file or an array. A setting of None is left unset."""
        kind = type(self)
        arguments = kind._fill_in_arguments(name_arguments(kind.settings_model, start, settings))
        arguments = with_files_read(kind, arguments)
        self.settings = settings_from(kind.settings_model, kind.presets, arguments)
        if size := self.settings.size:
            self._memory_allowance.check_grid("the size", *size, self.settings.most_cells)
        self.threads = threads
        self._steps = 0
        with naming_misplaced_files(self.settings):
            self._setup()

    def __repr__(self) -> str:
        _, _, width, height = self.bounds
        return f"<{type(self).__name__} {width}x{height} at step {self.steps}>"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        """The forms in which Jupyter can show the world."""
        from gridarium.core.pictures.notebook import mime_bundle

        return mime_bundle(self)

    # Time

    @property
    def steps(self) -> int:
        """The number of steps that the world has taken."""
        return self._steps

    def step(self, n: int = 1, *, watch: bool = False) -> None:
        """Take `n` steps. Ctrl-C stops it between two of them, with the world whole.

        With `watch`, the world looks on the way for whether it settles, as in the playground.
        """
        end = self._steps + parse_count("steps", n)
        if watch or _watched.get() is self:
            self._watch_for_settling(end)
        self._advance_until(self._advance, end - self._steps, until=lambda: False)

    @property
    def settled(self) -> bool:
        """Whether it is known that nothing new can happen."""
        return False

    @property
    def progress(self) -> float | None:
        """How far the world has got, from 0 to 1, or None if it does not work towards an end."""
        return None

    def run_until_settled(self, max_steps: int | None = None) -> bool:
        """Step until it has settled, at most `max_steps` times, and say whether it has.

        The cap is 100,000 if left out, unless the world works towards an end.
        """
        most = settle_cap(self) if max_steps is None else parse_count("max_steps", max_steps)
        self._advance_until(self._advance_watching, most, until=lambda: self.settled)
        return self.settled

    def _advance_until(
        self, advance: Callable[[int], int], count: int, until: Callable[[], bool]
    ) -> None:
        """Call one of the `_advance` hooks until it has taken `count` steps, or `until()` holds."""
        if _extends_a_built_in_step(type(self)):
            advance = self._advance_by_own_step
        if _extends_a_built_in_step(type(self)) or not _has_a_built_in_engine(type(self)):
            # A user's step may step another world, whose pauses would cut it in half.
            advance = partial(interrupts.off_the_clock, advance)
        end = self._steps + count
        with interrupts.Held():
            interrupts.checkpoint()
            while self._steps < end and not until():
                taken = advance(end - self._steps)
                self._steps += taken
                self._check_result()
                if not taken:
                    break
                interrupts.pause_point()

    def _advance_by_own_step(self, limit: int) -> int:
        """Stand in for a built-in world's `_advance`, so that a subclass's `_step` is called."""
        if has_an_end(self) and self.settled:
            return 0
        self._step()
        return 1

    @property
    def threads(self) -> int | None:
        """How many threads a step may use; None leaves it to the world. Results never differ."""
        return self._threads

    @threads.setter
    def threads(self, count: int | None) -> None:
        self._threads = None if count is None else parse_count("threads", count, 1, limits.THREADS)

    @cached_property
    def rng(self) -> "np.random.Generator":  # Unquoted, it would import numpy.random.
        """Random numbers that follow from the seed, and that copies and snapshots carry on."""
        return np.random.default_rng(self.settings.seed)

    # Looking

    @property
    @abstractmethod
    def cells(self) -> NDArray[Any]:
        """A copy of the grid, indexed [y, x] with y downwards."""

    @property
    def bounds(self) -> Bounds:
        """Where `cells` lies, as (x, y, width, height)."""
        width, height = self.settings.size or self.cells.shape[::-1]
        return Bounds(0, 0, width, height)

    @property
    def bounded(self) -> bool:
        """Whether the world has edges. If it has none, its `bounds` follow what is in it."""
        return True

    def stats(self) -> dict[str, int | float]:
        """Numbers about this step, with the same keys at every step."""
        return {"filled": int(np.count_nonzero(self.cells))}

    def summary(self) -> dict[str, Any]:
        """The stats, and facts about the whole run."""
        identity = {"world": self.name, "step": self.steps, "seed": self.settings.seed}
        identity["settled"] = self.settled
        own = self.stats() | self._facts()
        if taken := identity.keys() & own.keys():
            raise SettingError(f"{type(self).__name__} may not call a stat {min(taken)!r}")
        return {key: plain(value) for key, value in (identity | own).items()}

    @property
    def notice(self) -> str:
        """A few words on how the run turned out; empty until there is something to say."""
        return "settled" if self.settled else ""

    @property
    def description(self) -> str:
        """What the world started from, in words."""
        if self.preset:
            return self.preset.description
        return f"From {self._started_from}." if self._started_from else ""

    def inspect(self, x: int, y: int) -> dict[str, Any]:
        """What is in one cell."""
        x, y = parse_count("x", x, None), parse_count("y", y, None)
        if self.bounded and not self.bounds.contains(Bounds(x, y, 1, 1)):
            _, _, width, height = self.bounds
            raise SettingError(f"cell {quote((x, y))} is outside the {width}x{height} grid")
        return self._inspect(x, y)

    def render(self, view: View | None = None) -> Picture:
        """The RGB pixels of a viewport, by default the whole world: (height, width, 3) bytes."""
        if not isinstance(view, View | None):
            raise SettingError(f"expected a View, such as View.of(bounds), got {quote(view)}")
        return self._render(view or whole_view(self._drawn_bounds, None, self.display))

    # Changing

    @property
    def tools(self) -> Mapping[str, Tool]:
        """The brushes that `paint` takes, by name."""
        return {}

    def paint(
        self, tool: str, x: int, y: int, *, to: tuple[int, int] | None = None, radius: int = 0
    ) -> None:
        """Use a brush on a cell, or along a line `to` another. What falls outside is ignored."""
        if tool not in self.tools:
            raise SettingError(f"there is no tool {quote(tool)}; {suggest(str(tool), self.tools)}")
        radius = parse_count("radius", radius, 0, limits.BRUSH_RADIUS)
        xs, ys = stroke(_cell(x, y), _cell(*(to or (x, y))), radius)
        if self.bounded:
            xs, ys = self.bounds.clipped(xs, ys)
        if xs.size:
            self._paint(tool, xs, ys)

    def act(self, action: str, /, **arguments: Any) -> Any:
        """Call one of `actions`, with the arguments checked against its annotations."""
        if action not in self.actions:
            advice = suggest(str(action), self.actions)
            raise SettingError(f"there is no action {quote(action)}; {advice}")
        try:
            return validate_call(getattr(self, action))(**arguments)
        except ValidationError as error:
            raise SettingError(f"{action}: {first_mistake(error, noun='argument')}") from None

    def configure(self, **changes: Any) -> None:
        """Change live settings; None resets one. After an error, nothing has changed."""
        known = specs(type(self.settings))
        live = [name for name, spec in known.items() if spec.live]
        for name in changes:
            if name in known and name not in live:
                listed = ", ".join(live) or "none"
                raise SettingError(f"{name} cannot change mid-run; those that can: {listed}")
        self._configure(changed_settings(self.settings, self.preset, changes))

    # Other worlds from this one

    def copy(self) -> Self:
        """An independent twin with the same future."""
        return copy.deepcopy(self)

    def restarted(self, **changes: Any) -> Self:
        """A new world at step 0, with this one's settings and seed but for `changes`."""
        arguments = {"threads": self.threads} | self._arguments_to_restart(changes)
        return build_within(self._memory_allowance, type(self), **arguments)

    def randomized(self) -> Self:
        """A new world like this one, from a fresh random start."""
        return self.restarted(seed=draw_seed())

    @property
    def preset(self) -> Preset | None:
        """The preset that the world started from, if any."""
        return preset_named(type(self).presets, self._started_from)

    @property
    def default_steps(self) -> int:
        """The steps to run when the user does not say. For a file, which is converted, none."""
        if has_an_end(self):
            return TO_THE_END
        if self.preset:
            return self.preset.steps
        return 0 if isinstance(self._started_from, Source) else DEFAULT_STEPS

    @property
    def rate(self) -> float:
        """How many steps a second suit someone who is watching."""
        if self.preset and self.preset.rate:
            return self.preset.rate
        return self.display.rate

    # Files

    def save(
        self,
        path: PathLike,
        *,
        scale: int | None = None,
        view: Area | None = None,
        grid: bool | None = None,
        caption: bool = False,
    ) -> None:
        """Write one of `formats`, by the extension. The other arguments are for a picture.

        `scale` is its pixels per cell, and `view` the cells to show, as (x, y, width, height).
        `grid` draws lines between the cells, and `caption` writes the step below them.
        """
        target = as_path(path)
        kind = kind_of(target, self.formats)
        if kind != ".npz":  # A snapshot can hold a failure too.
            self._check_result()
        if kind == ".png":
            save_still(self, target, Shot.of(scale, view, grid, caption))
        elif view is not None:
            raise SettingError(f"view is for a picture, and {kind} holds the whole world")
        else:
            self.formats[kind].write(self, target)
        if kind != ".npz":
            self._warn_if_unfinished()

    def _save_snapshot(self, path: PathLike, notes: Mapping[str, Any] | None = None) -> None:
        """Write a snapshot, with any `notes` on the run beside the world's own state."""
        kind = type(self)
        if kind._state is not World._state and kind._restore is World._restore:
            raise SettingError(f"{kind.__name__} defines _state, so it must define _restore too")
        state = {**self._state(), **state_of_generator(self), **(notes or {})}
        write_snapshot(as_path(path), self.name, self.settings, self.steps, state)
        if not kind.__module__.startswith("gridarium."):
            warn_unless_it_opens(as_path(path), self.settings)

    # Hooks, which a subclass writes and this class calls. docs/own-worlds.md makes them public.

    @abstractmethod
    def _setup(self) -> None:
        """Build step 0 from `settings`."""

    def _step(self) -> None:
        """Take one step. A subclass of a built-in world can add to it, and call `super()`."""
        if not _has_a_built_in_engine(type(self)):
            raise NotImplementedError(f"{type(self).__name__} must define _step or _advance")
        if not self._advance_watching(1):  # That takes no step once the world has settled.
            self._advance(1)

    def _advance(self, limit: int) -> int:
        """Take up to `limit` steps, in a fraction of a second, and say how many; 0 ends the run.

        A world that is faster when it takes many steps at once defines this in place of `_step`.
        """
        self._step()
        return 1

    def _advance_watching(self, limit: int) -> int:
        """Do as `_advance` does, but never go past the step at which the world settles."""
        return self._advance(1)

    def _facts(self) -> dict[str, Any]:
        """What `summary` holds besides the stats."""
        return {}

    def _render(self, view: View) -> Picture:
        """The picture in a viewport. By default each of `cells` is drawn by `colors`."""
        colors = colors_of_cells(self.cells, self.colors, self.color_range, type(self).__name__)
        return draw_grid(self.bounds[2:], colors, view)

    def _still(self, view: View) -> Picture:
        """The picture that a `.png` holds."""
        return self._render(view)

    def _inspect(self, x: int, y: int) -> dict[str, Any]:
        """What is in a cell that lies within the world."""
        value = self.cells[y, x]
        return {"cell": float(value) if isinstance(value, np.floating) else int(value)}

    def _paint(self, tool: str, xs: Indices, ys: Indices) -> None:
        """Use one of `tools` on these cells, each named once and all within the world."""
        raise NotImplementedError(f"{type(self).__name__} has tools, so it must define _paint")

    def _configure(self, settings: Any) -> None:
        """Take on settings in which only live ones differ."""
        self.settings = settings

    def _state(self) -> dict[str, Any]:
        """What a snapshot must hold: arrays, bytes, and values that JSON can hold."""
        state = attributes_of(self, _most_items(self))
        if not _cells_fill_bounds(self):
            state[_RESIZED] = True
        return state

    def _restore(self, snapshot: Snapshot) -> None:
        """Take the place of `_setup` when a snapshot is loaded, and check what is read."""
        if type(self).__init__ is not World.__init__:  # `_setup` may need what that one had set.
            restore_attributes(self, snapshot, _most_items(self))
        self._setup()
        should_fill_bounds = _cells_fill_bounds(self) and not snapshot.has(_RESIZED)
        restore_attributes(self, snapshot, _most_items(self))
        if should_fill_bounds and not _cells_fill_bounds(self):
            raise snapshot.damaged("its cells are not of its size")

    # Private hooks, for the built-in worlds

    _memory_allowance: Allowance = limits.WHOLE
    """The user's part of the limits on memory. `build_within` gives a world a smaller one."""
    _snapshot_migrations: ClassVar[Mapping[int, Migration]] = {}
    """The migrations of its older snapshots, each under the format version that it starts from."""
    _printed_format: ClassVar[str | None] = None
    """The one of `formats` that the command line prints for `-o -`."""
    _actions_on_switching_off: ClassVar[Mapping[str, str]] = {}
    """For a live switch, one of `actions` that the playground takes when the user unticks it."""
    _playground_settings: ClassVar[Mapping[str, Any]] = {}
    """What the playground gives to settings that the user and the preset have left unset.

    Each of these settings must be live, and have None as its default.
    """

    @classmethod
    def _fill_in_arguments(cls, arguments: Arguments) -> Arguments:
        """The caller's arguments, with any that should win over a preset's settings."""
        return arguments

    @classmethod
    def _settings_model_in(cls, snapshot: Snapshot) -> type[Settings]:
        """The class of a stored run's settings, which its arguments may have extended."""
        return cls.settings_model

    @classmethod
    def _read_setting(cls, setting: str, value: object) -> Source:
        """What the caller means by the value of a setting that names a file."""
        return Source.read(value)

    @property
    def _started_from(self) -> object:
        """The preset's name, file or array that it started from."""
        return getattr(self.settings, self.settings_model.argument or "", None)

    def _arguments_to_restart(self, changes: Arguments) -> Arguments:
        """The arguments of a new world that is like this one but for some changes."""
        return dict(self.settings) | changes

    def _as_start(self) -> Arguments | None:
        """The settings from which a new world starts with all that has been drawn in this one.

        They are None if this kind of world cannot start from a drawing.
        """
        return None

    def _lasting_settings(self) -> Arguments:
        """The settings that stay when the playground moves to another preset or file."""
        return {name: getattr(self.settings, name) for name in self.settings.kept_across_presets}

    def _restarted_with_drawing(self, **changes: Any) -> Self:
        """A new world at step 0, as from `restarted`, with all that it can keep of this one."""
        return self.restarted(**((self._as_start() or {}) | changes))

    def _watch_for_settling(self, last_step: int) -> None:
        """Find out whether the world settles by this step. It may take steps, up to that one."""
        if not _can_settle(type(self)):
            return
        if not _must_be_watched(type(self)):  # It goes a step at a time, too slowly for long jumps.
            last_step = min(last_step, SETTLE_CAP)
        count = last_step - self._steps
        self._advance_until(self._advance_watching, count, until=lambda: self.settled)

    @property
    def _drawn_bounds(self) -> Bounds:
        """The box around all that its picture shows, which may be more than its cells."""
        return self.bounds

    @property
    def _has_square_cells(self) -> bool:
        """Whether straight lines can be drawn between its cells."""
        return self.display.projection is None

    def _highlights(self, earlier: Bounds) -> Bounds | None:
        """What is worth seeing of a world without edges, given what was `earlier` in its run."""
        return None

    def _course(self, max_steps: int | None) -> Course | None:
        """How it will go on, if that can be told by looking so many steps ahead."""
        return None

    def _png_note(self, view: View) -> bytes:
        """What a `.png` of this view carries beside its pixels, for the world to reopen it by."""
        return b""

    def _legend(self) -> dict[str, Any]:
        """The key to the numbers in `cells`, which `--json` adds. It is too long for `summary`."""
        return {}

    def _is_settled_certain(self) -> bool:
        """Whether a false `settled` means that it has not settled, and not that nobody looked."""
        kind = type(self)
        return _can_settle(kind) and (has_an_end(self) or not _must_be_watched(kind))

    def _on_screen(self, view: View) -> Picture:
        """The playground's picture, which may have marks that no file holds."""
        return self.render(view)

    def _overlay(self, view: View) -> dict[str, Any] | None:
        """Plain values that go with each frame, for the world's panel.js to draw on top of it."""
        return None

    def _through_lens(self, lens: str, view: View) -> dict[str, Any] | None:
        """Like `_overlay`, but only while the panel asks for it. `lens` says what it wants."""
        return None

    def _for_panel(self) -> dict[str, Any] | None:
        """Plain values about the set-up, for the world's panel.js."""
        return None

    def _looked_up(self) -> str:
        """What it has read from files that no setting holds, for a sweep to notice an edit."""
        return ""

    def _check_result(self) -> None:  # noqa: B027 (most worlds cannot fail)
        """Raise a `NoResultError` if the run has failed."""

    def _warn_if_unfinished(self) -> None:  # noqa: B027 (most worlds are whole at every step)
        """Warn if the result that was just saved still lacks something."""

    def _take_allowance(self, allowance: Allowance) -> None:
        """Change to another allowance, along with any part of the world that holds the old one."""
        self._memory_allowance = allowance


def check_is_world(value: object) -> None:
    if not isinstance(value, World):
        raise SettingError(f"expected a world, such as Life(), got {quote(value)}")


def has_an_end(world: World) -> bool:
    """Whether a world works towards a finished result, as Wfc does, or goes on for ever."""
    return world.progress is not None


def bounds_of_picture(world: World) -> Bounds:
    """The box around all that a world's picture shows, in the units of a view."""
    projection = world.display.projection
    return Bounds(*map(math.ceil, area_of(projection))) if projection else world._drawn_bounds


def failure_of(world: World) -> str:
    """Why a run has no result, or nothing if it has not failed."""
    try:
        world._check_result()
    except NoResultError as error:
        return str(error)
    return ""


def _warn_of_idle_overrides(kind: type[World]) -> None:
    """Warn if a subclass of a built-in world replaces a member that will never be used."""
    built_in = next(base for base in kind.__mro__ if base.__module__.startswith("gridarium."))
    if built_in is World:
        return
    replaced = {
        name
        for name in ("colors", "_render", "_step", "_advance")
        if getattr(kind, name) is not getattr(built_in, name)
    }
    if "colors" in replaced and "_render" not in replaced:
        warn(
            f"{kind.__name__}.colors will not change its pictures, which {built_in.__name__} "
            "draws in its own way; define _render too"
        )
    if "_step" in replaced and "_advance" in replaced:
        warn(
            f"{kind.__name__} has both _step and _advance, and {built_in.__name__} then calls "
            "only _advance; keep one of them"
        )


def _has_a_built_in_engine(kind: type[World]) -> bool:
    """Whether a class has the `_advance` of one of our worlds, which never calls `_step`."""
    return kind._advance is not World._advance and kind._advance.__module__.startswith("gridarium.")


def _extends_a_built_in_step(kind: type[World]) -> bool:
    return kind._step is not World._step and _has_a_built_in_engine(kind)


def _can_settle(kind: type[World]) -> bool:
    return kind.settled is not World.settled


def _must_be_watched(kind: type[World]) -> bool:
    """Whether a class has a way to watch for settling, without which it may not notice it."""
    return kind._advance_watching is not World._advance_watching


def step_watching(world: World, count: int) -> None:
    """Do `world.step(count, watch=True)`, even if a subclass's `step` has no such argument."""
    token = _watched.set(world)
    try:
        world.step(count)
    finally:
        _watched.reset(token)


def settle_cap(world: World) -> int:
    """The most steps that a run waits for a world to settle, if the user does not say."""
    return TO_THE_END if has_an_end(world) else SETTLE_CAP


def with_files_read(kind: type[World], arguments: Arguments) -> Arguments:
    """A world's arguments, with the content of each file beside its name."""
    return read_files(kind.settings_model, kind.presets, kind._read_setting, arguments)


def build_within(
    allowance: Allowance, kind: type[AnyWorld], /, *start: Any, **settings: Any
) -> AnyWorld:
    """The world `kind(*start, **settings)`, which keeps to an allowance from the first."""
    world = _blank(kind, allowance)
    kind.__init__(world, *start, **settings)
    return world


def copy_within(allowance: Allowance, world: AnyWorld) -> AnyWorld:
    """A copy of a world, which from now on keeps to this allowance instead of its own."""
    twin = world.copy()
    if allowance != twin._memory_allowance:
        twin._take_allowance(allowance)
    return twin


def restore(kind: type[AnyWorld], snapshot: Snapshot) -> AnyWorld:
    """The world that a snapshot holds."""
    snapshot._bring_up_to_date(kind._snapshot_migrations)
    world = _blank(kind, snapshot._allowance)
    world.settings = snapshot.settings(kind._settings_model_in(snapshot))
    world.threads = None
    world._steps = snapshot.steps
    world._restore(snapshot)
    restore_generator(world, snapshot)
    return world


def _blank(kind: type[AnyWorld], allowance: Allowance) -> AnyWorld:
    """A world that has its allowance and nothing else yet, since `__init__` has not run."""
    world = kind.__new__(kind)
    if allowance != kind._memory_allowance:
        world._memory_allowance = allowance
    return world


def _most_items(world: World) -> int:
    """The limit on an array in the snapshot of a user's world."""
    return world._memory_allowance.of(limits.ITEMS_PER_CELL * world.settings.most_cells)


def _cells_fill_bounds(world: World) -> bool:
    _, _, width, height = world.bounds
    return bool(world.cells.shape == (height, width))


def _cell(x: object, y: object) -> tuple[int, int]:
    """A caller's coordinates, checked to be whole numbers that are not too far out."""
    reach = (-FARTHEST_CELL, FARTHEST_CELL)
    return parse_count("x", x, *reach), parse_count("y", y, *reach)
