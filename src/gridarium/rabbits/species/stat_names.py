"""The names of the stats in which each species' births and deaths are entered."""

from typing import NamedTuple

from gridarium.rabbits.species.table import FOX, RABBIT, Table, hunters_of


class Accounts(NamedTuple):
    """The stats of one species' books."""

    births: str
    arrivals: str | None
    """Rabbits have none, since they are there from the start."""
    hunger: str
    age: str
    eaten_by: dict[str, str]

    @property
    def names(self) -> list[str]:
        names = [self.births, self.arrivals, self.hunger, self.age, *self.eaten_by.values()]
        return [name for name in names if name]


def accounts_of(table: Table, name: str) -> Accounts:
    prefix = "" if name == RABBIT else f"{name}_"
    hunters = hunters_of(table, name)
    if name == RABBIT and FOX not in hunters:
        hunters.insert(0, FOX)  # Every world has the stat `deaths_fox`.
    return Accounts(
        births=f"{prefix}births",
        arrivals=f"{prefix}arrivals" if prefix else None,
        hunger=f"{prefix}deaths_hunger",
        age=f"{prefix}deaths_age",
        eaten_by={hunter: f"{prefix}deaths_{hunter}" for hunter in hunters},
    )
