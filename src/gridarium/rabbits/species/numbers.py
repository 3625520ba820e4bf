"""Each number of each species as a setting, such as `wolf_speed`, whose default is the table's."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from pydantic.fields import FieldInfo

from gridarium.core.settings.model import setting
from gridarium.rabbits.species.table import GRASS, RABBIT, TRAITS, Kind, Table, Trait

KEYS = [key for key, field in Kind.model_fields.items() if field.description]
"""The keys of a species that are settings."""
TRAIT_KEYS = [f"{trait}_{key}" for trait in TRAITS for key in Trait.model_fields]

_KEYS_OF_THE_START = ("pairs", "arrives", "waits_for")
_RABBITS_PLAIN_KEYS = ("pairs", "meal")


class Number(NamedTuple):
    """One number of one species."""

    setting: str
    field: FieldInfo
    """The key's own type, range and help."""
    value: Any
    words: dict[str, str]
    """What fills the gaps in its help."""
    is_live: bool

    def as_field(self) -> Any:
        """The field for it in a class of settings."""
        bounds = {"low": self._bound("ge"), "high": self._bound("le")}
        help = str(self.field.description).format(**self.words)
        return setting(self.value, help, **bounds, live=self.is_live)  # type: ignore[arg-type]

    def _bound(self, which: str) -> float | None:
        bounds = (getattr(rule, which) for rule in self.field.metadata if hasattr(rule, which))
        return next(bounds, None)


def setting_for(species: str, key: str) -> str:
    is_plain = species == RABBIT and key in _RABBITS_PLAIN_KEYS
    return key if is_plain else f"{species}_{key}"


def numbers_of(table: Table) -> dict[str, Number]:
    """All the numbers that count in a table, by their settings."""
    return {
        number.setting: number
        for name, kind in table.items()
        for number in numbers_of_one(name, kind)
    }


def numbers_of_one(name: str, kind: Kind) -> Iterator[Number]:
    words = {"name": name.replace("_", " "), "plural": kind.plural.replace("_", " ")}
    for key in KEYS:
        if has_a_use(name, kind, key):
            # An inherited number is only what the first animals start with.
            is_live = key not in _KEYS_OF_THE_START and key not in kind.inherits
            field = Kind.model_fields[key]
            yield Number(setting_for(name, key), field, getattr(kind, key), words, is_live)

    for trait, terms in kind.inherits.items():
        words = {"trait": f"{name} {trait}".replace("_", " ")}
        for key, field in Trait.model_fields.items():
            value = getattr(terms, key)
            yield Number(f"{name}_{trait}_{key}", field, value, words, key != "highest")


def has_a_use(name: str, kind: Kind, key: str) -> bool:
    """Whether a key means anything for a species."""
    match key:
        case "meal":
            return GRASS in kind.eats
        case "hunger":
            return bool(kind.prey)
        case "waits_for":
            return bool(kind.prey) and name != RABBIT
        case "arrives":
            return name != RABBIT
    return True


def with_settings(table: Table, settings: object) -> Table:
    """The table, with each of its numbers as these settings have it."""

    def current(name: str, kind: Kind) -> Kind:
        keys = [key for key in KEYS if has_a_use(name, kind, key)]
        numbers = {key: getattr(settings, setting_for(name, key)) for key in keys}
        numbers["inherits"] = {
            trait: Trait(
                **{key: getattr(settings, f"{name}_{trait}_{key}") for key in Trait.model_fields}
            )
            for trait in kind.inherits
        }
        return kind.model_copy(update=numbers)

    return {name: current(name, kind) for name, kind in table.items()}
