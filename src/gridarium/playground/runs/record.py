"""A run's *record*: what it started from, and the journal of what was done to it."""

import copy
import secrets
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from gridarium.core.errors import GridariumError, collecting_warnings
from gridarium.core.files.source import Source
from gridarium.core.world import World
from gridarium.playground.runs.edits import Edit, HandEdit, Tuning
from gridarium.playground.runs.footprint import footprint
from gridarium.playground.runs.journal import Journal

_MOST_CELLS_COMPARED = 2**26


class Start:
    """The world with which a run begins.

    A start is *plain* if its settings make it. Any other, such as a snapshot that was opened, can
    be had again only from a snapshot, and `snapshot_name` is what that file is called. So can one
    whose settings hold an array, since no link or recipe can name that.
    """

    def __init__(self, world: World, snapshot_name: str | None = None) -> None:
        self.world = world
        """It is never changed: runs are made from copies of it."""
        if snapshot_name is None and _has_an_array(world):
            snapshot_name = _usual_snapshot_name(world)
        self.snapshot_name = snapshot_name
        self.size = footprint(world)
        self.untried: set[Edit] = set()
        """The edits that came from another set-up, until they are first made in this one."""
        self.refused: set[Edit] = set()
        """The edits that turned out not to work in this set-up."""

    @classmethod
    def of_any(cls, world: World, snapshot_name: str | None = None) -> Self:
        """The start from a world that may have been stepped or drawn in."""
        if _is_made_by_its_settings(world):
            return cls(world)
        return cls(world, snapshot_name or _usual_snapshot_name(world))

    @property
    def is_plain(self) -> bool:
        return self.snapshot_name is None

    @property
    def step(self) -> int:
        return self.world.steps

    @property
    def files(self) -> dict[str, Source]:
        """The files that its settings name, by setting."""
        return _files_of(self.world)

    def restyled(self, setting: str, value: object) -> "Start":
        """A twin of this start, in which a cosmetic setting has another value."""
        twin = copy.copy(self)
        twin.world = self.world.copy()
        with collecting_warnings():  # The world on show will give the same ones.
            twin.world.configure(**{setting: value})
        return twin

    def with_files_of(self, later: World) -> "Start":
        """This start, or a twin that has the files which a live change has brought into its run.

        Life's `rules`, for one, gains each rule that is read from a folder. A link needs those.
        """
        own, files = self.files, _files_of(later)
        if all(name in own and own[name].content == files[name].content for name in files):
            return self
        twin = copy.copy(self)
        twin.world = copy.copy(self.world)
        twin.world.settings = self.world.settings.model_copy(update=files)
        return twin


def _files_of(world: World) -> dict[str, Source]:
    return {
        name: value
        for name, value in world.settings
        if isinstance(value, Source) and isinstance(value.content, bytes)
    }


def _new_work() -> str:
    return secrets.token_hex(8)


@dataclass(frozen=True, eq=False)
class Record:
    """All that it takes to make a run again."""

    start: Start
    journal: Journal = field(default_factory=Journal)
    work: str = field(default_factory=_new_work)
    """The name under which the page keeps it. A record that carries on another has its name."""

    def with_journal(self, journal: Journal) -> Self:
        return replace(self, journal=journal)

    @property
    def drawing(self) -> list[HandEdit]:
        return [edit for edit in self.journal if not isinstance(edit, Tuning)]

    @property
    def is_work(self) -> bool:
        """Whether there is more to it than a preset and some settings."""
        return bool(self.journal) or bool(self.start.files) or not self.start.is_plain


def looks_the_same(one: World, other: World) -> bool:
    """Whether two worlds have the same cells, as far as that can be told quickly."""
    if one.bounds != other.bounds:
        return False
    _, _, width, height = one.bounds
    if width * height > _MOST_CELLS_COMPARED:
        return np.array_equal(one.render(), other.render())
    return np.array_equal(one.cells, other.cells)


def _usual_snapshot_name(world: World) -> str:
    return f"{world.name}-start.npz"


def _has_an_array(world: World) -> bool:
    return any(
        isinstance(value, Source) and isinstance(value.content, np.ndarray)
        for _, value in world.settings
    )


def _is_made_by_its_settings(world: World) -> bool:
    if world.steps > 0 or _has_an_array(world):
        return False
    try:
        with collecting_warnings():  # The user heard them when the world was made.
            twin = world.restarted()
    except GridariumError:
        return False
    return looks_the_same(world, twin) and world.stats() == twin.stats()
