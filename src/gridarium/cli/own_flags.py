"""The flags of a user's world, whose settings may have the names of a command's own flags."""

from collections.abc import Collection
from dataclasses import replace
from inspect import Parameter
from typing import Any

from gridarium.cli import console
from gridarium.cli.flags import argument, as_settings, flag_for, help_for
from gridarium.core.settings.model import Settings
from gridarium.core.settings.specs import specs

_PREFIX = "set_"


class OwnFlags:
    """A flag for each setting. One whose name is `taken`, such as `scale`, is --set-scale."""

    def __init__(self, model: type[Settings], taken: Collection[str]) -> None:
        self._model = model
        self._parameter_names = {
            name: _PREFIX + name if name in taken else name for name in specs(model)
        }

    @property
    def parameters(self) -> list[Parameter]:
        parameters = []
        for name, spec in specs(self._model).items():
            renamed = self._parameter_names[name]
            if name == self._model.argument:
                parameters.append(argument(renamed, help_for(spec), None, spec.several))
            else:
                parameters.append(flag_for(replace(spec, name=renamed)))
        return parameters

    def settings_in(self, values: dict[str, Any]) -> dict[str, Any]:
        """The settings that were given, from the values of `parameters` and of any extensions."""
        settings_names = {parameter: name for name, parameter in self._parameter_names.items()}
        settings = {settings_names.get(name, name): value for name, value in values.items()}
        settings = as_settings(self._model, settings)
        return {name: value for name, value in settings.items() if value is not None}

    def point_out_clashes(self, flags: dict[str, Any]) -> None:
        """Say so if one of the command's own flags was given, and may have been meant otherwise."""
        for name, renamed in self._parameter_names.items():
            if renamed != name and flags.get(name) and name != self._model.argument:
                flag, other = name.replace("_", "-"), renamed.replace("_", "-")
                console.say(f"--{flag} is the command's own flag; the world's setting is --{other}")
