"""From reactions as files give them to one reaction for each pair of materials.

A name in a reaction's `between` stands for a **group**: one material, or all the materials that
have some tag or phase. The reaction applies to every pair that has one member from each side.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from gridarium.core import limits
from gridarium.core.errors import LimitError
from gridarium.core.files.toml import MistakeError
from gridarium.sand.materials.checks import PHASES, check_known
from gridarium.sand.materials.table import (
    AIR_NAME,
    ITSELF,
    Material,
    Pair,
    Reaction,
    Where,
    WrittenReaction,
)

_SEEN_FROM_THE_OTHER: dict[Where, Where] = {"above": "below", "below": "above"}


class ReactionsByPair:
    """Collects the reactions of one file after another. The last for each pair wins.

    A pair may have a second reaction, which takes the place of its first while heat is on.
    """

    def __init__(self, kinds: Mapping[str, Material], built_in_tags: Sequence[str]) -> None:
        self._groups = _groups(kinds, built_in_tags)
        self._products = dict.fromkeys([*kinds, ITSELF])
        self._reactions: dict[Pair, Reaction] = {}
        self._heat_reactions: dict[Pair, Reaction] = {}
        self._pairs_named = 0

    def add_file(self, reactions: Mapping[str, WrittenReaction]) -> None:
        """Add one file's reactions, each given under the heading that a message would call it."""
        first_wheres: dict[tuple[frozenset[str], bool], Where] = {}
        for heading, written in reactions.items():
            needs_heat = written.with_heat or written.needs_a_temperature
            for pair, reaction in self._spell_out(written, heading):
                self._count_pair()
                first_where = first_wheres.setdefault((frozenset(pair), needs_heat), reaction.where)
                _check_same_side(pair, first_where, reaction.where, heading)
                self._replace(pair, reaction, needs_heat)

    def _replace(self, pair: Pair, reaction: Reaction, needs_heat: bool) -> None:
        """Give a pair this reaction while heat is on, and also while it is off if it needs none."""
        self._heat_reactions.pop(pair, None)
        self._heat_reactions.pop(pair[::-1], None)
        table = self._heat_reactions if needs_heat else self._reactions
        table.pop(pair[::-1], None)
        table[pair] = reaction

    def only_with_heat(self) -> dict[Pair, Reaction]:
        return dict(self._heat_reactions)

    def with_an_effect(self) -> dict[Pair, Reaction]:
        """The reactions so far, less those that a file has turned off or that change nothing."""
        return {
            pair: reaction
            for pair, reaction in self._reactions.items()
            if reaction.has_effect_on(pair)
        }

    def _spell_out(self, written: WrittenReaction, heading: str) -> Iterator[tuple[Pair, Reaction]]:
        """Each pair that a written reaction applies to, and what it does to that pair."""
        first_side, second_side = written.between
        for name in first_side + second_side:
            check_known(name, f"{heading}.between", self._groups)
        for name in written.gives:
            check_known(name, f"{heading}.gives", self._products)

        for pair in product(self._members(first_side), self._members(second_side)):
            if pair == (AIR_NAME, AIR_NAME):
                raise MistakeError(f"{heading}.between", "air cannot react with air")
            yield _for_one_pair(written, pair)

    def _members(self, side: Sequence[str]) -> list[str]:
        """The materials in any of the groups on one side of a reaction, each once."""
        members: dict[str, None] = {}
        for group in dict.fromkeys(side):
            members |= dict.fromkeys(self._groups[group])
        return list(members)

    def _count_pair(self) -> None:
        self._pairs_named += 1
        if self._pairs_named > limits.MATERIALS_PAIRS:
            raise LimitError(f"the reactions name over {limits.MATERIALS_PAIRS:,} pairs, the limit")


def _groups(kinds: Mapping[str, Material], built_in_tags: Sequence[str]) -> dict[str, list[str]]:
    """The materials that each name in a `between` stands for."""
    # A built-in reaction may name a tag that the user has taken off every material.
    groups: dict[str, list[str]] = {name: [] for name in (*built_in_tags, *PHASES)}
    for name in kinds:
        groups[name] = [name]
    for name, kind in kinds.items():
        for tag in kind.tags:
            groups.setdefault(tag, []).append(name)
        if name != AIR_NAME:
            groups[kind.phase].append(name)
    return groups


def _for_one_pair(written: WrittenReaction, pair: Pair) -> tuple[Pair, Reaction]:
    """The pair, turned round if air is first, and the reaction as it applies to just that pair."""
    gives = [
        before if after == ITSELF else after
        for before, after in zip(pair, written.gives, strict=True)
    ]
    where = written.where
    # The engine looks for a reaction from its first material, and air is everywhere.
    if pair[0] == AIR_NAME:
        pair = pair[::-1]
        gives.reverse()
        where = _SEEN_FROM_THE_OTHER.get(where, where)
    return pair, written.model_copy(update={"gives": gives, "where": where})


def _check_same_side(pair: Pair, first_where: Where, where: Where, heading: str) -> None:
    """Refuse a file that gives one pair reactions on two sides, since only the last would hold."""
    if where != first_where and "anywhere" not in (where, first_where):
        one, other = pair
        reason = f"{one!r} and {other!r} can have only one reaction, and this is a second"
        raise MistakeError(f"{heading}.where", reason)
