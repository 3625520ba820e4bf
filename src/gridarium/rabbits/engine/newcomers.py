"""Which animals come to the field, and when: the starting pairs of each species, and the foxes.

With `foxes` on from the start, one pair arrives, and may well die out. But a user who turns it on
in mid-run wants foxes. Those are **invited**: whenever they die out before they have taken hold, a
pack follows.
"""

from collections.abc import Iterator

from gridarium.core.native.bits import Word
from gridarium.rabbits.engine.arriving import arrive_at_a_lair, release
from gridarium.rabbits.engine.field import Field
from gridarium.rabbits.engine.herd import Herd
from gridarium.rabbits.settings import RabbitsSettings

_PAIRS_IN_A_PACK = 5
_RABBITS_PER_PAIR_IN_A_PACK = 100
_FOXES_THAT_HAVE_TAKEN_HOLD = 50
_RABBITS_PER_FOX_THAT_HAS_TAKEN_HOLD = 2


class Newcomers:
    """The keeper of the gate."""

    def __init__(self, herds: list[Herd]) -> None:
        self._herds = herds
        self._rabbits, self._foxes, *_ = herds
        self.are_foxes_invited = False

    @property
    def may_yet_come(self) -> bool:
        """Whether any will come even to a field without animals."""
        return any(herd.is_awaited and not herd.kind.waits_for for herd in self._herds)

    def switch_foxes(self, settings: RabbitsSettings) -> None:
        """Note that `foxes` has been turned on or off."""
        is_late = self._foxes.has_arrived or self._rabbits.count > settings.fox_threshold
        self.are_foxes_invited = settings.foxes and is_late

    def notes(self, settings: RabbitsSettings) -> list[str]:
        """A few words on each species that has died out, or is on its way."""
        notes = []
        for herd in self._herds:
            plural = herd.kind.plural.replace("_", " ")
            if herd.count > 0:
                continue
            if herd is self._foxes and self.are_foxes_invited:
                wait = f"foxes will come when there are over {settings.fox_threshold:,} rabbits"
                notes.append("foxes are on their way" if self._are_foxes_due(settings) else wait)
            elif herd.is_awaited and herd.kind.waits_for:
                notes.append(f"{plural} will come when they have {herd.kind.waits_for:,} prey")
            elif herd.has_arrived:
                notes.append(f"the {plural} have died out")
        return notes

    def admit(
        self, field: Field, settings: RabbitsSettings, turn: int, keys: Iterator[Word]
    ) -> list[tuple[Herd, int]]:
        """Let in those that are due on this turn, and return how many of each came."""
        admitted = []
        if self._foxes.count >= self._foxes_to_take_hold():
            self.are_foxes_invited = False
        if self._are_foxes_due(settings):
            admitted.append((self._foxes, self._let_foxes_in(field, next(keys))))
        for herd in self._herds:
            if herd.is_awaited and self.is_due(herd, turn):
                admitted.append((herd, self.release_starting_pairs(field, herd, next(keys))))
        return admitted

    def is_due(self, herd: Herd, turn: int) -> bool:
        """Whether it is time for a species' starting pairs."""
        prey = sum(other.count for other in self._herds if other.name in herd.kind.eats)
        return turn >= herd.kind.arrives and prey >= herd.kind.waits_for

    def release_starting_pairs(self, field: Field, herd: Herd, key: Word) -> int:
        herd.is_awaited = False
        return _release(field, herd, herd.kind.pairs, herd.kind.waits_for > 0, key)

    def _foxes_to_take_hold(self) -> int:
        by_rabbits = self._rabbits.count // _RABBITS_PER_FOX_THAT_HAS_TAKEN_HOLD
        return min(_FOXES_THAT_HAVE_TAKEN_HOLD, by_rabbits + 1)

    def _are_foxes_due(self, settings: RabbitsSettings) -> bool:
        if not settings.foxes or self._rabbits.count <= settings.fox_threshold:
            return False
        if not self._foxes.has_arrived:
            return True
        return (settings.fox_return or self.are_foxes_invited) and self._foxes.count == 0

    def _let_foxes_in(self, field: Field, key: Word) -> int:
        foxes = self._foxes
        if not (self.are_foxes_invited and foxes.has_arrived):
            foxes.make_room(field, 1)
            arrivals = _entered(foxes, arrive_at_a_lair(field, foxes.species, key))
            if arrivals or not self.are_foxes_invited:
                return arrivals
        pairs = min(_PAIRS_IN_A_PACK, 1 + (self._rabbits.count // _RABBITS_PER_PAIR_IN_A_PACK))
        return _release(field, foxes, pairs, among_prey=True, key=key)


def _release(field: Field, herd: Herd, pairs: int, among_prey: bool, key: Word) -> int:
    herd.make_room(field, pairs)
    return _entered(herd, release(field, herd.species, pairs, among_prey, key))


def _entered(herd: Herd, arrivals: int) -> int:
    herd.count += arrivals
    herd.has_arrived |= arrivals > 0
    return arrivals
