"""From settings to generation 0: what the pattern is, and which rule and grid it runs on."""

import re
from functools import partial
from importlib import resources
from typing import Any

from gridarium.core.errors import SettingError, quote, suggest, warn
from gridarium.core.files.arrays import array_in
from gridarium.core.files.source import Source
from gridarium.core.snapshots.reading import Snapshot
from gridarium.life.bounded import Bounded
from gridarium.life.files.formats import read_text
from gridarium.life.grid.bitmap import Bitmap
from gridarium.life.pattern import Pattern, pattern_of
from gridarium.life.rules.notation import parse_rule
from gridarium.life.rules.rule import CONWAY, Edges, Rule, Shape
from gridarium.life.settings import CLASSIC_DENSITY, CLASSIC_SIZE, PRESETS, SOUP, LifeSettings
from gridarium.life.space import Space
from gridarium.life.sparse import Sparse
from gridarium.life.unbounded import Unbounded


def read_pattern(source: Source | None) -> Pattern | None:
    """None for a soup."""
    if source is None or (source.content is None and source.lower() == SOUP):
        return None
    if source.content is None:
        built_in = resources.files("gridarium.life") / "patterns" / f"{source.lower()}.rle"
        return read_text(built_in.read_bytes(), source)
    if (array := array_in(source)) is not None:
        return pattern_of(array, source)
    return read_text(bytes(source.content), source)


def read_stamp(text: str) -> Sparse:
    """From a built-in name or the text of a pattern; never from a file."""
    if not isinstance(text, str):
        raise SettingError(f"a stamp is text, such as life.rle(), or a name; got {quote(text)}")
    if re.fullmatch("[A-Za-z-]{2,}", text) and text.lower() not in PRESETS:
        raise SettingError(f"there is no built-in pattern {quote(text)}; {suggest(text, PRESETS)}")
    is_name = text.lower() in PRESETS and text.lower() != SOUP
    source = Source(text) if is_name else Source("the stamp", text.encode("utf-8", "replace"))
    pattern = read_pattern(source)
    assert pattern
    return pattern.sparse()


def resolve(settings: LifeSettings, pattern: Pattern | None) -> LifeSettings:
    """The settings with rule, edges and size filled in. What the user gave wins over the file."""
    rule, shape = parse_rule(settings.rule) if settings.rule else (None, None)
    size, edges = settings.size, settings.edges
    if shape and Shape(size or shape.size, edges or shape.edges) != shape:
        raise SettingError(
            f"rule {quote(settings.rule)} names a grid that differs from the size or edges given; "
            "leave one of them out"
        )
    if pattern:
        if settings.density != CLASSIC_DENSITY:
            warn(f"density is for a random soup, and has no effect on {quote(settings.pattern)}")
        rule, shape = rule or pattern.rule, shape or pattern.shape
    if shape:
        size, edges = size or shape.size, edges or shape.edges
    edges = edges or ("wrap" if size or not pattern else "open")
    if edges != "open" or not pattern:
        size = size or CLASSIC_SIZE
    elif not settings.size:
        size = None
    else:
        warn("size has no effect on a pattern on the open plane; set edges to wrap or dead")
        size = None
    chosen: dict[str, Any] = {
        "rule": str(_suited(rule or CONWAY, edges)),
        "size": size,
        "edges": edges,
    }
    return LifeSettings(**dict(settings) | chosen)


def reconfigured(settings: LifeSettings) -> LifeSettings:
    """Resolves settings again after a change of the live ones."""
    text = settings.rule
    rule, shape = parse_rule(text) if text else (CONWAY, None)
    if shape and shape != (settings.size, settings.edges):
        raise SettingError(f"rule {quote(text)}: the grid cannot change mid-run; try '{rule}'")
    return settings.model_copy(update={"rule": str(_suited(rule, settings.edges))})


def _suited(rule: Rule, edges: Edges | None) -> Rule:
    if edges == "open" and rule.lives(0):
        raise SettingError(
            f"rule {quote(str(rule))}: with B0 the whole of the open plane would come alive; "
            "give it a bounded grid with a size"
        )
    return rule


def rule_of(settings: LifeSettings) -> Rule:
    return parse_rule(settings.rule)[0] if settings.rule else CONWAY


def soup(settings: LifeSettings) -> Bitmap:
    return Bitmap.random(*(settings.size or CLASSIC_SIZE), settings.density, settings.seed or 0)


def first_space(settings: LifeSettings, pattern: Pattern | None) -> Space:
    """For settings that are resolved."""
    rule = rule_of(settings)
    if settings.edges == "open":
        return Unbounded((pattern or Pattern(Sparse.of(soup(settings)))).tree(), rule, settings)
    if pattern is None:
        return Bounded.starting(partial(soup, settings), rule, settings)
    cells = pattern.on_grid(settings.size or CLASSIC_SIZE, str(settings.pattern))
    return Bounded.starting(cells.copy, rule, settings)


def restored_space(settings: LifeSettings, snapshot: Snapshot) -> Space:
    if not settings.edges:
        raise snapshot.damaged("it does not say what its edges are")
    kind = Unbounded if settings.edges == "open" else Bounded
    return kind.restored(snapshot, _suited(rule_of(settings), settings.edges), settings)
