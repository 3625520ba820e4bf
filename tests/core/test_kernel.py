"""The compile cache, which only a fresh process can show."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

PROGRAM = (
    "import logging; logging.basicConfig(level='INFO'); from toy.main import get; print(get())"
)


@pytest.fixture(autouse=True)
def _a_package_whose_kernel_reads_another_file():
    Path("toy").mkdir()
    Path("toy/__init__.py").touch()
    Path("toy/constants.py").write_text("ANSWER = 1")
    Path("toy/main.py").write_text(
        "import gridarium\nfrom toy.constants import ANSWER\n"
        "@gridarium.kernel\ndef get(): return ANSWER"
    )


def answer_and_notice(cache="cache"):
    environment = os.environ | {"NUMBA_CACHE_DIR": cache}
    command = [sys.executable, "-B", "-c", PROGRAM]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    return int(done.stdout), done.stderr.partition("before; ")[2][:10]


def test_a_kernel_is_compiled_once_and_again_when_any_source_changes():
    assert answer_and_notice() == (1, "it is kept")
    assert answer_and_notice() == (1, "")
    Path("toy/constants.py").write_text("ANSWER = 2")
    assert answer_and_notice() == (2, "it is kept")


def test_it_runs_with_nowhere_to_keep_a_cache():
    assert answer_and_notice(cache="toy/main.py/cache") == (1, "to keep it")
    assert not list(Path().rglob("*.nbi"))
