"""The rules that every table of materials must keep, and the words for a breach of each."""

from collections.abc import Collection, Mapping
from typing import get_args

from gridarium.core import limits
from gridarium.core.errors import LimitError, guess, quote
from gridarium.core.files.toml import MistakeError, advice_on, check_spelling
from gridarium.sand.materials.table import AIR_NAME, ERASE, ITSELF, ON_WARMING, Material, Phase

PHASES: tuple[str, ...] = get_args(Phase)

# A material's name is also a tool, and a key of the world's summary.
_SUMMARY_KEYS = ("world", "step", "seed", "settled", "settled_at", "moving")
_RESERVED_NAMES = (*_SUMMARY_KEYS, *PHASES, ERASE, ITSELF)
_ROUNDING_ERROR = 1e-9
_LEAST_CAPACITY_PER_CONDUCTIVITY = 5  # A cell has four sides, and one more is for safety.


def check_new_name(name: str, earlier_names: Collection[str], tags: Collection[str]) -> None:
    """Check that one more material may be added to a table, under this name."""
    check_spelling("materials", name, earlier_names)
    if name in _RESERVED_NAMES or name in tags:
        reason = "that name has another meaning; choose a different one"
        raise MistakeError(f"materials.{name}", reason)
    if len(earlier_names) == limits.MATERIALS:
        raise LimitError(f"there are more than {limits.MATERIALS} materials, the limit")


def with_guess(reason: str, name: str, known: Collection[str]) -> str:
    """The reason, followed by the known name that `name` may be a slip for, if there is one."""
    advice = guess(name, known)
    return f"{reason}; {advice}" if advice else reason


def check_known(name: str, key: str, known: Collection[str]) -> None:
    if name not in known:
        raise MistakeError(key, f"there is no material {quote(name)}; {advice_on(name, known)}")


def check_tag_names(kinds: Mapping[str, Material]) -> None:
    """Check that a reaction could not mistake any tag for a material or a phase."""
    for name, kind in kinds.items():
        for tag in kind.tags:
            if tag in kinds or tag in PHASES:
                raise MistakeError(f"materials.{name}.tags", f"{tag!r} is a material or a phase")


def check_material(name: str, kinds: Mapping[str, Material]) -> None:
    """Check that a material's keys agree with each other, and with the other materials."""
    kind = kinds[name]
    heading = f"materials.{name}"
    for other_name, other in kinds.items():
        if other_name != name and other.color == kind.color:
            reason = f"{other_name!r} has this colour too, so pictures could not tell them apart"
            raise MistakeError(f"{heading}.color", reason)

    for product in kind.decay:
        check_known(product, f"{heading}.decay", kinds)
    if name in kind.decay:
        raise MistakeError(f"{heading}.decay", "a material cannot decay into itself")
    if sum(kind.decay.values()) > 1 + _ROUNDING_ERROR:
        raise MistakeError(f"{heading}.decay", "the chances add up to more than 1")

    for key in ("breaks_into", "sparks_into"):
        if getattr(kind, key) is not None:
            check_known(getattr(kind, key), f"{heading}.{key}", kinds)
    if name == AIR_NAME and (kind.phase != "gas" or kind.decay):
        raise MistakeError(heading, "air must stay a gas that does not decay")
    if name == AIR_NAME and (kind.changes or kind.power or kind.temperature is not None):
        raise MistakeError(heading, "air has the room's temperature, no power and no changes")
    _check_device(kind, heading)
    _check_heat(kind, heading)
    for key in kind.changes:
        _check_change(name, key, kinds)


def _check_device(kind: Material, heading: str) -> None:
    if kind.phase != "solid":
        if kind.copies:
            raise MistakeError(f"{heading}.copies", "only a solid can copy")
        if kind.electric:
            raise MistakeError(f"{heading}.electric", "only a solid can be a wire or a battery")
        if any(kind.blows):
            raise MistakeError(f"{heading}.blows", "only a solid can blow")
    if kind.copies and kind.electric:
        raise MistakeError(f"{heading}.electric", "a source cannot be a wire or a battery too")
    if kind.spark_heat and kind.electric != "wire":
        raise MistakeError(f"{heading}.spark_heat", 'it needs electric = "wire", to carry sparks')


def _check_heat(kind: Material, heading: str) -> None:
    most = kind.capacity / _LEAST_CAPACITY_PER_CONDUCTIVITY
    if kind.conductivity > most + _ROUNDING_ERROR:
        reason = (
            f"with a capacity of {kind.capacity:g} it may be at most {most:g}, "
            "or a cell would give away more heat in a step than it has"
        )
        raise MistakeError(f"{heading}.conductivity = {kind.conductivity:g}", reason)
    if kind.thermostat is not None and not kind.power:
        raise MistakeError(f"{heading}.thermostat", "it needs a power, such as power = 20")
    warming, cooling = kind.on_warming, kind.on_cooling
    if warming and cooling and cooling.at > warming.at:
        reason = (
            f"it turns to {cooling.into!r} below {cooling.at:g} and to {warming.into!r} "
            f"above {warming.at:g}, so there is no temperature at which it lasts"
        )
        raise MistakeError(heading, reason)


def _check_change(name: str, key: str, kinds: Mapping[str, Material]) -> None:
    change = kinds[name].changes[key]
    heading = f"materials.{name}.{key}"
    check_known(change.into, f"{heading}.into", kinds)
    if change.leaves is not None:
        check_known(change.leaves, f"{heading}.leaves", kinds)
    if change.into == name:
        raise MistakeError(f"{heading}.into", "a material cannot change into itself")

    warms = key in ON_WARMING
    product = kinds[change.into]
    back = product.on_cooling if warms else product.on_warming
    if back and back.into == name and (back.at > change.at if warms else back.at < change.at):
        reason = (
            f"at {change.at:g} {change.into!r} would turn straight back, as it does so at "
            f"{back.at:g}; give both the same point"
        )
        raise MistakeError(f"{heading}.at", reason)
