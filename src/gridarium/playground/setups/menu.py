"""The worlds that a playground offers, and new ones from presets and files."""

from collections.abc import Mapping

from gridarium import catalog
from gridarium.core import limits
from gridarium.core.errors import FileError, GridariumError, SettingError, quote, suggest
from gridarium.core.files.names import extension_of
from gridarium.core.files.source import Source
from gridarium.core.settings.model import Settings
from gridarium.core.settings.specs import Spec, specs
from gridarium.core.snapshots.reading import snapshot_in
from gridarium.core.world import World, restore


class WorldMenu:
    """The built-in ones, and perhaps one that the caller set up, which is shown first."""

    def __init__(self, own: World | None) -> None:
        self._own = {own.name: own.copy()} if own else {}
        self.names = list(dict.fromkeys([*catalog.WORLDS, *self._own]))
        self.first = own.name if own else self.names[0]

    def checked(self, name: str) -> str:
        if name not in self.names:
            raise SettingError(f"there is no world {quote(name)}; {suggest(name, self.names)}")
        return name

    def kind(self, name: str) -> type[World]:
        return type(self._own[name]) if name in self._own else catalog.world_class(name)

    def opening(self, name: str) -> World:
        return self._own[name].copy() if name in self._own else self.kind(name)()

    def from_file(self, source: Source, shown: World) -> World:
        """In the world that is shown if that reads it, else in the first that does."""
        if snapshot := snapshot_in(source, limits.WHOLE):
            return restore(self.kind(self.checked(snapshot.world)), snapshot)
        extension = extension_of(source).removesuffix(".gz")
        if extension == ".npz":
            raise FileError(f"{quote(source)} is not a snapshot, or is cut short")
        models = {name: self._model(name) for name in [shown.name, *self.names]}
        by_extension = {name: model.opens.get(extension) for name, model in models.items()}
        by_trial = {name: model.argument for name, model in models.items() if model.opens}
        is_known = any(by_extension.values())
        readers = {
            name: setting
            for name, setting in (by_extension if is_known else by_trial).items()
            if setting
        }
        refusals = []
        for name, setting in readers.items():
            base = shown if name == shown.name else None
            try:
                if setting == models[name].argument:
                    return started(self.kind(name), source, base, {})
                return (base or self.opening(name)).restarted(**{setting: source})
            except GridariumError as error:
                refusals.append(error)
        if is_known:
            raise refusals[0]
        raise FileError(f"no world can read it; {next(iter(readers))} says: {refusals[0]}")

    def _model(self, name: str) -> type[Settings]:
        return self.kind(name).settings_model if name in self._own else catalog.settings_class(name)


def started(
    kind: type[World], source: Source | None, earlier: World | None, settings: Mapping[str, object]
) -> World:
    """From a file or a preset, with those settings of the `earlier` world that outlast one."""
    for name in settings:
        control_named(kind.settings_model, name)
    if earlier is None:
        return kind(source, threads=None, **settings)
    kept = {name: getattr(earlier.settings, name) for name in earlier.settings.kept_across_presets}
    return kind(source, threads=earlier.threads, **{**kept, **settings})


def preset_source(kind: type[World], name: str) -> Source:
    """A Source is taken as it stands, so a file that happens to have this name is not opened."""
    if name not in kind.presets:
        raise SettingError(f"there is no preset {quote(name)}; {suggest(name, kind.presets)}")
    return Source(name)


def controls_of(model: type[Settings]) -> dict[str, Spec]:
    """Settings that name files are left out: the browser must never choose a path."""
    return {
        name: spec
        for name, spec in specs(model).items()
        if spec.kind != "file" and name != model.argument
    }


def control_named(model: type[Settings], name: str) -> Spec:
    known = controls_of(model)
    if name not in known:
        raise SettingError(f"there is no control {quote(name)}; {suggest(name, known)}")
    return known[name]
