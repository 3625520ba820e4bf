"""Pickling a task for workers, which may not be able to import the world that it runs."""

import sys
import sysconfig
from importlib.machinery import PathFinder
from types import ModuleType

import cloudpickle

from gridarium.core.errors import SettingError
from gridarium.core.world import World
from gridarium.experiments.workers.batches import Task


def packed(task: Task, kind: type[World], *, is_remote: bool) -> bytes:
    """A task's pickle. It holds the world's own code too, if a worker could not import that."""
    module = sys.modules.get(kind.__module__)
    must_travel = module is not None and not _can_worker_import(module, is_remote)
    try:
        if must_travel:
            cloudpickle.register_pickle_by_value(module)
        return bytes(cloudpickle.dumps(task))
    except Exception as error:
        raise SettingError(f"{kind.__name__} cannot be sent to a worker: {error}") from None
    finally:
        if must_travel:
            cloudpickle.unregister_pickle_by_value(module)


def _can_worker_import(module: ModuleType, is_remote: bool) -> bool:
    # A local worker has our whole path. A remote one is taken to have only what is installed here.
    folders = [sysconfig.get_path("purelib")] if is_remote else sys.path
    package = module.__name__.partition(".")[0]
    return package == "gridarium" or PathFinder.find_spec(package, folders) is not None
