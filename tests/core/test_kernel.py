"""The compile cache, which only a fresh process can show."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import COMMAND, limit_files_to, posix_only

pytestmark = pytest.mark.slow

KERNEL = """
import logging
import gridarium
{imports}

@gridarium.kernel
def get():
    return {answer}

logging.basicConfig(level="INFO")
"""
HELPERS = """
import numba
import numpy as np
from toy import constants

TABLE = np.array([constants.ANSWER])

@numba.njit
def helper():
    return constants.ANSWER
"""


def write_toy(imports="from toy.constants import ANSWER", answer="ANSWER"):
    Path("toy").mkdir()
    Path("toy/__init__.py").touch()
    Path("toy/constants.py").write_text("ANSWER = 1")
    Path("sibling.py").write_text(HELPERS)
    Path("main.py").write_text(KERNEL.format(imports=imports, answer=answer))


def run(command, cache="cache", **options):
    environment = os.environ | {"NUMBA_CACHE_DIR": cache}
    return subprocess.run(command, env=environment, capture_output=True, text=True, **options)


def answer_and_notice(before="pass", **options):
    program = f"from main import get; {before}; print(get())"
    done = run([sys.executable, "-B", "-c", program], **options)
    assert done.returncode == 0, done.stderr
    return int(done.stdout), done.stderr.partition("before; ")[2][:10]


@pytest.mark.parametrize(
    ("imports", "answer"),
    [
        ("from toy.constants import ANSWER", "ANSWER"),
        ("import toy.constants", "toy.constants.ANSWER"),
        ("from sibling import helper", "helper()"),
        ("import sibling", "sibling.TABLE[0]"),
    ],
)
def test_a_kernel_is_compiled_once_and_again_when_anything_that_it_names_changes(imports, answer):
    write_toy(imports, answer)
    assert answer_and_notice() == (1, "it is kept")
    assert answer_and_notice() == (1, "")
    Path("toy/constants.py").write_text("ANSWER = 2")
    assert answer_and_notice() == (2, "it is kept")


def test_a_helper_edited_after_it_was_imported_leaves_no_stale_code():
    write_toy("from sibling import helper", "helper()")
    edited = HELPERS.replace("return constants.ANSWER", "return 5")
    edit = f"open('sibling.py', 'w').write({edited!r})"
    assert answer_and_notice(before=edit)[0] == 1
    assert answer_and_notice()[0] == 5


def test_it_runs_with_nowhere_to_keep_a_cache():
    write_toy()
    assert answer_and_notice(cache="main.py/cache") == (1, "to keep it")
    assert not list(Path().rglob("*.nbi"))


@pytest.mark.parametrize("files", ["*.nbi", "*.nbc"])
def test_a_cache_file_that_is_cut_short_is_made_again(files):
    write_toy()
    answer_and_notice()
    (file,) = Path("cache").rglob(files)
    file.write_bytes(file.read_bytes()[:40])
    assert answer_and_notice() == (1, "it is kept")
    assert answer_and_notice() == (1, "")


@posix_only
def test_a_command_runs_with_a_note_when_the_cache_is_on_a_full_disk():
    command = [*COMMAND, "sand", "--classic", "--size", "8", "--steps", "3", "--json"]
    done = run(command, preexec_fn=limit_files_to(0))
    assert (done.returncode, '"step": 3' in done.stdout) == (0, True)
    assert done.stderr.count("could not be kept (File too large)") == 1
    assert "Traceback" not in done.stderr
