import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from tests.helpers import ROOT


def test_the_wheel_holds_every_file_and_runs_outside_the_checkout(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall("site")

    def files(folder):
        found = (path for path in (folder / "gridarium").rglob("*") if path.is_file())
        return {path.relative_to(folder) for path in found if "__pycache__" not in path.parts}

    program = "import gridarium as ga; print(ga.__file__, ga.Life('acorn').stats())"
    environment = os.environ | {"PYTHONPATH": "site", "NUMBA_CACHE_DIR": "cache"}
    output = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert output.startswith(str(tmp_path / "site"))
    assert "{'population': 7}" in output
    assert not list(Path("site").rglob("*.nb?"))  # So the installed package may be read-only.
    assert files(Path("site")) == files(ROOT / "src")
