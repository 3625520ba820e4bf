"""The *controls*: those of a world's settings that the page may change."""

from os import PathLike

from gridarium.core.errors import SettingError, quote, suggest
from gridarium.core.settings.model import Settings
from gridarium.core.settings.specs import Spec, specs


def controls_of(model: type[Settings]) -> dict[str, Spec]:
    """A world's controls by name. None may name a file: the browser must never choose a path."""
    return {
        name: spec
        for name, spec in specs(model).items()
        if spec.kind != "file" and not isinstance(spec.default, PathLike) and name != model.argument
    }


def control_named(model: type[Settings], name: str, value: object) -> Spec:
    """The control that the page gives a value to. It may name no other setting, and no file."""
    controls = controls_of(model)
    if name not in controls:
        raise SettingError(f"there is no control {quote(name)}; {suggest(name, controls)}")
    if model._names_a_file(name, value):
        raise SettingError(f"{name} cannot name a file here; drop {quote(value)} on the page")
    control = controls[name]
    if control.means_a_file(value):
        raise SettingError(
            f"{name} {quote(value)}: must be {control.allowed_by_kind}; "
            "a file can be given only in Python or on the command line"
        )
    return control
