"""Running one program on release 0.1.0, which is taken from git's history, and on today's code."""

import io
import os
import subprocess
import sys
import tarfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
FIRST_RELEASE = "4c042cd"


def first_and_current() -> tuple[Path, Path]:
    """The source folders of the first release and of this checkout."""
    archive = subprocess.check_output(["git", "-C", ROOT, "archive", FIRST_RELEASE, "src"])
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall("release", filter="data")
    return Path("release", "src").absolute(), ROOT / "src"


def seconds_reported(program: str, source: Path) -> float:
    """The number that a program prints when it imports Gridarium from this folder."""
    environment = os.environ | {"PYTHONPATH": str(source)}
    return float(subprocess.check_output([sys.executable, "-c", program], env=environment))
