"""The step of a wheel's build that compiles the kernels, so that its users need not.

Each world is rehearsed in a process of its own, and the bitcode of every kernel that it calls goes
into the wheel. `src/gridarium/core/native/__init__.py` explains how that is used.
"""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The worlds run without these, so a build need not wait for them to be installed.
_FOR_THE_FRONT_ENDS = ("matplotlib", "rich", "starlette", "typer", "uvicorn", "websockets")
_IN_THE_WHEEL = "gridarium/core/native/stored/bitcode"


class CompileKernels(BuildHookInterface):
    def dependencies(self) -> list[str]:
        needed = self.metadata.core.dependencies
        return [each for each in needed if not each.startswith(_FOR_THE_FRONT_ENDS)]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # Its sources will change, so it compiles on demand.
            return
        self._scratch = tempfile.TemporaryDirectory()
        source = Path(self.root, "src")
        bitcode = Path(self._scratch.name, "bitcode")
        bitcode.mkdir()
        # Sorted, they begin with Life, which takes the longest and so should not start last.
        worlds = sorted(file.parent.name for file in source.glob("gridarium/*/settings.py"))
        self.app.display_info("Compiling the kernels, which takes a minute or two.")
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(partial(self._compile, source, bitcode), worlds))
        build_data["force_include"][str(bitcode)] = _IN_THE_WHEEL

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if version != "editable":
            self._scratch.cleanup()

    def _compile(self, source: Path, bitcode: Path, world: str) -> None:
        # The builder's own settings for Numba must not shape everyone's code.
        environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("NUMBA_", "GRIDARIUM_"))
        }
        environment["NUMBA_CACHE_DIR"] = str(Path(self._scratch.name, "cache"))
        # pip puts a build's dependencies on this path too.
        paths = [str(source), *filter(None, [os.environ.get("PYTHONPATH")])]
        environment["PYTHONPATH"] = os.pathsep.join(paths)
        command = [sys.executable, "-P", "-m", "gridarium.rehearsal", world, str(bitcode)]
        if subprocess.run(command, env=environment).returncode:
            # The wheel still works, since whatever it lacks is compiled when it is first used.
            self.app.display_warning(f"The kernels of {world} could not be compiled ahead.")
