"""The *edits* that a user can make to a running world, as data that can be stored and replayed.

Each knows the step at which it was made. Two edits are equal only if they are the same object, so
one edit stands for the whole journal that led up to it.

Links and kept work hold edits as JSON, so the fields here must go on meaning what they mean now.
"""

import json
from dataclasses import asdict, dataclass, replace
from typing import Annotated, Any, Literal, Self

from pydantic import Field, NonNegativeInt, TypeAdapter, ValidationError

from gridarium.core.errors import FileError
from gridarium.core.geometry.bounds import Bounds
from gridarium.core.parsing.validation import first_mistake
from gridarium.core.world import World
from gridarium.playground.protocol import Cell, Value
from gridarium.playground.setups.controls import control_named


@dataclass(frozen=True, eq=False, slots=True)
class Stroke:
    """A tool that is used along a straight piece of a stroke."""

    step: NonNegativeInt
    tool: str
    start: Cell
    end: Cell
    radius: int
    kind: Literal["stroke"] = "stroke"

    def apply(self, world: World) -> None:
        world.paint(self.tool, *self.start, to=self.end, radius=self.radius)

    @property
    def area(self) -> Bounds:
        """The rectangle that the middle of the brush stays within."""
        return Bounds(*self.start, 1, 1).union(Bounds(*self.end, 1, 1))

    def reaches(self, grid: Bounds) -> bool:
        """Whether the brush may touch a grid."""
        return self.area.grown(self.radius).overlap(grid).width > 0

    def moved(self, dx: int, dy: int) -> Self:
        start = (self.start[0] + dx, self.start[1] + dy)
        end = (self.end[0] + dx, self.end[1] + dy)
        return replace(self, start=start, end=end)


@dataclass(frozen=True, eq=False, slots=True)
class Deed:
    """One of the world's actions. Arguments named `box`, or `x` and `y`, say where it is done."""

    step: NonNegativeInt
    action: str
    arguments: dict[str, Any]
    kind: Literal["deed"] = "deed"

    def apply(self, world: World) -> object:
        return world.act(self.action, **self.arguments)

    @property
    def area(self) -> Bounds | None:
        match self.arguments:
            case {"box": [int(x), int(y), int(width), int(height)]}:
                return Bounds(x, y, width, height)
            case {"x": int(x), "y": int(y)}:
                return Bounds(x, y, 1, 1)
        return None

    def moved(self, dx: int, dy: int) -> Self:
        if self.area is None:
            return self
        area = self.area.moved(dx, dy)
        place = {"box": list(area)} if "box" in self.arguments else {"x": area.x, "y": area.y}
        return replace(self, arguments=self.arguments | place)


@dataclass(frozen=True, eq=False, slots=True)
class Tuning:
    """A change of a live setting."""

    step: NonNegativeInt
    setting: str
    value: Value
    kind: Literal["tuning"] = "tuning"

    def apply(self, world: World) -> None:
        # A link could name any setting.
        control_named(type(world.settings), self.setting, self.value)
        world.configure(**{self.setting: self.value})


HandEdit = Stroke | Deed
"""An edit of the cells. All of a run's hand edits together are its *drawing*."""
Edit = HandEdit | Tuning

_EDIT: TypeAdapter[Edit] = TypeAdapter(Annotated[Edit, Field(discriminator="kind")])


def as_line(edit: Edit) -> str:
    """An edit as one line of JSON, all in ASCII."""
    return json.dumps(asdict(edit), separators=(",", ":"))


def from_line(line: str) -> Edit:
    """The edit in a line from `as_line`, which may have been damaged or tampered with since."""
    try:
        return _EDIT.validate_json(line)
    except ValidationError as error:
        raise FileError(f"one of its edits is damaged: {first_mistake(error)}") from None
