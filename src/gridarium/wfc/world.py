"""Wave Function Collapse, as a world."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from gridarium.core.errors import SettingError, quote, warn
from gridarium.core.files.images import data_url
from gridarium.core.files.source import Source
from gridarium.core.geometry.bounds import Indices
from gridarium.core.geometry.view import View
from gridarium.core.parts import BLUE, ORANGE, Action, Chart, Display, Format, Tool
from gridarium.core.pictures.drawing import Picture
from gridarium.core.snapshots.reading import Snapshot
from gridarium.core.world import World
from gridarium.wfc.draft.draft import Draft
from gridarium.wfc.files.fixed_cells import read_fixed
from gridarium.wfc.files.plain_rules import as_json
from gridarium.wfc.files.tile_text import write_text
from gridarium.wfc.files.tiled.writing import write_tmx
from gridarium.wfc.model.model import OPEN, Model, Tiles
from gridarium.wfc.model.sample_settings import Reading, unused_by
from gridarium.wfc.render import render, render_exactly
from gridarium.wfc.settings import MAP_SIZE, PICTURE_SIZE, PRESETS, USUAL_SAMPLE, WfcSettings
from gridarium.wfc.solver.solver import Status
from gridarium.wfc.start import model_of, with_its_files

_DISPLAY = Display(
    about="Every cell starts with all its options, drawn as a blend. The least open cell takes "
    "one, its neighbours lose those that no longer fit, and so on outwards. When a cell runs out, "
    "the patch around it is redone. Pin cells to keep them, or erase some to have them redone.",
    readout=("step", "remaining", "repairs"),
    charts=(
        Chart("Cells decided", {"decided": BLUE}),
        Chart("Repairs", {"repairs": ORANGE}),
    ),
    rate=250,
)
_MOST_TILE_TOOLS = 64
_LARGEST_ICON = 64
_NOTICES = {
    "partial": "",
    "solved": "finished",
    "unsolvable": "no answer exists",
    "gave_up": "gave up",
}


class Wfc(World):
    """Wave Function Collapse: a large picture or tile map in the manner of a small one.

    wfc = Wfc("sample.png", size=(64, 64), n=3); wfc.solve(); wfc.save("out.png")
    """

    settings: WfcSettings

    presets = PRESETS
    formats: ClassVar = {
        **{kind: replace(one, readable=True) for kind, one in World.formats.items()},
        ".txt": Format("the tiles' names", lambda wfc, path: wfc._save_map(write_text, path)),
        ".tmx": Format("a Tiled map", lambda wfc, path: wfc._save_map(write_tmx, path), True),
    }
    actions: ClassVar = {"solve": Action()}

    @classmethod
    def from_rules(
        cls,
        tiles: Iterable[Any],
        neighbors: Mapping[str, Any],
        *,
        weights: Mapping[Any, float] | Iterable[float] | None = None,
        colors: Mapping[Any, Any] | None = None,
        **settings: Any,
    ) -> Self:
        """A world from plain rules.

        `neighbors` has "right" (or "left") and "down" (or "up"). Each maps a tile to those that may
        be on that side of it, or lists such pairs.
        """
        rules = as_json(tiles=tiles, neighbors=neighbors, weights=weights, colors=colors)
        return cls(Source("rules", rules), **settings)

    def solve(self) -> None:
        """Run to the end, or raise `Unsolvable` or `GaveUp`."""
        self.step(self.default_steps)

    @property
    def cells(self) -> NDArray[np.int32]:
        """A key of `tiles` for each cell, or -1 while it is undecided."""
        return np.append(self._model.tiles.values, OPEN).astype(np.int32)[self._numbers()]

    @property
    def tiles(self) -> dict[int, str]:
        """What each value in `cells` stands for: a tile's name, or a colour like "#40a4df"."""
        return dict(zip(self._model.tiles.values.tolist(), self._model.tiles.names, strict=True))

    @property
    def settled(self) -> bool:
        """Whether the output is finished."""
        return self._collapse.status == "solved"

    @property
    def progress(self) -> float:
        return self._collapse.decided() / self._collapse.given.size

    @property
    def notice(self) -> str:
        return _NOTICES[self._collapse.status]

    @cached_property
    def display(self) -> Display:  # type: ignore[override]
        model = self._model
        _, height, width, _ = model.tiles.pictures.shape
        inset = "" if model.preview is None else data_url(model.preview)
        return replace(
            _DISPLAY,
            detail=max(width, height),
            cell_pixels=(width, height),
            inset=inset,
            unused=unused_by(model),
        )

    @cached_property
    def tools(self) -> Mapping[str, Tool]:
        tools = {
            "erase": Tool("Erase", (0, 0, 0), "Opens cells, pinned or not, to be made afresh."),
            "keep": Tool("Keep", (255, 255, 255), "Pins cells as they are."),
        }
        tiles = self._model.tiles
        for name, picture, color in zip(
            tiles.names[:_MOST_TILE_TOOLS], tiles.pictures, tiles.colors, strict=False
        ):
            icon = data_url(picture) if max(picture.shape[:2]) <= _LARGEST_ICON else ""
            tools[f"pin {name}"] = Tool(name, tuple(color[:3].tolist()), f"Pins {name}.", icon=icon)
        return tools

    def stats(self) -> dict[str, int | float]:
        decided, repairs = self._collapse.decided(), int(self._collapse.solver.tally["repairs"])
        return {
            "decided": decided,
            "remaining": self._collapse.given.size - decided,
            "repairs": repairs,
        }

    @property
    def _model(self) -> Model:
        return self._collapse.model

    @classmethod
    def _fill_in_arguments(cls, arguments: dict[str, Any]) -> dict[str, Any]:
        # A built-in sample's size gives way to that of the fixed cells.
        size = {"size": None} if "fixed" in arguments else {}
        return {"sample": Source(USUAL_SAMPLE), **size, **arguments}

    @classmethod
    def _read_setting(cls, setting: str, value: object) -> Source:
        return with_its_files(value)

    def _numbers(self) -> NDArray[np.int32]:
        _, _, width, height = self.bounds
        return self._collapse.tiles(np.arange(height)[:, None], np.arange(width))

    def _save_map(self, write: Callable[[Any, Tiles, Path], None], path: Path) -> None:
        write(self._numbers(), self._model.tiles, path)

    def _read_sample(self) -> Model:
        settings, sample = self.settings, self.settings.sample
        assert sample is not None
        reading = Reading(*(getattr(settings, name) for name in Reading._fields))
        model = model_of(sample, reading)
        self.settings = settings.model_copy(update=reading.filled_in(model.kind)._asdict())
        if settings.ground and model.ground is None:
            raise SettingError(f"ground does not apply to {quote(sample)}, which is a tileset")
        return model

    def _setup(self) -> None:
        model, settings = self._read_sample(), self.settings
        if settings.fixed is not None:
            given = read_fixed(settings.fixed, model.tiles, settings.layer)
        else:
            size = settings.size or (PICTURE_SIZE if model.kind == "picture" else MAP_SIZE)
            given = np.full(size[::-1], OPEN, np.int32)
        size = given.shape[1], given.shape[0]
        if settings.size not in (None, size):
            raise SettingError(
                f"{quote(settings.fixed)} is {size[0]}x{size[1]} cells; give that size, or none"
            )
        self.settings = settings.model_copy(update={"size": size})
        self._collapse = Draft(model, self.settings, given)

    def _advance(self, limit: int) -> int:
        return self._collapse.advance(self.steps, limit)

    def _advance_watching(self, limit: int) -> int:
        return self._advance(limit)

    def _check_result(self) -> None:
        self._collapse.check()

    def _facts(self) -> dict[str, Any]:
        return {"status": self._collapse.status, "patterns": len(self._model.weights)}

    def _render(self, view: View) -> Picture:
        return render(self._collapse.solver, self.bounds[2:], view)

    def _still(self, view: View) -> Picture:
        zoom, rest = divmod(view.scale, max(self._model.tiles.pictures.shape[1:3]))
        if rest:
            warn("the picture is too large at its true size, so it is zoomed out; .tmx is exact")
            return self._render(view)
        return render_exactly(self._collapse.solver, self.bounds[2:], int(zoom))

    def _inspect(self, x: int, y: int) -> dict[str, Any]:
        collapse, place = self._collapse, (np.array(y), np.array(x))
        tile, (cell, _, _) = collapse.tiles(*place), collapse.solver.layout.owners(*place)
        return {
            "tile": None if tile == OPEN else self._model.tiles.names[int(tile)],
            "options": int(np.bitwise_count(collapse.solver.options[cell]).sum()),
            "pinned": bool(collapse.given[y, x] != OPEN),
        }

    def _paint(self, tool: str, xs: Indices, ys: Indices) -> None:
        if tool == "erase":
            self._collapse.erase(ys, xs)
        elif tool == "keep":
            self._collapse.pin(ys, xs, self._collapse.tiles(ys, xs))
        else:
            self._collapse.pin(
                ys, xs, list(self._model.tiles.names).index(tool.removeprefix("pin "))
            )

    def _state(self) -> dict[str, Any]:
        collapse = self._collapse
        own = {"given": collapse.given, "status": collapse.status, "trouble": collapse.trouble}
        return own | collapse.solver.state()

    def _restore(self, snapshot: Snapshot) -> None:
        sample = self.settings.sample
        if not self.settings.size or sample is None or (sample.content is None and not self.preset):
            raise snapshot.damaged("it lacks its size or its sample")
        model = self._read_sample()
        given = snapshot.array("given", self.settings.size[::-1], np.int32)
        if given.min() < OPEN or given.max() >= len(model.tiles.names):
            raise snapshot.damaged("it pins tiles that its sample does not have")
        collapse = self._collapse = Draft(model, self.settings, given)
        if not collapse.trouble:
            collapse.solver.restore(snapshot)
            collapse.resume(snapshot.value("status", Status), snapshot.value("trouble", str))
