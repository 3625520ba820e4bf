"""`benchmarks/limits.py` times the same refusals."""

import json
import subprocess
import sys

import pytest

from tests.hostile.past_limits import CASES, write_files

resource = pytest.importorskip("resource")

PROGRAM = """
import contextlib, io, json, sys
from gridarium.cli.main import exit_code
for line in sys.argv[1:]:
    with contextlib.redirect_stderr(io.StringIO()) as errors:
        code = exit_code(line.split())
    print(json.dumps([code, errors.getvalue()]))
"""


def test_each_limit_is_kept_under_a_cap_on_memory_and_time():
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (120, 120))

    write_files()
    output = subprocess.check_output([sys.executable, "-c", PROGRAM, *CASES], preexec_fn=cap)
    results = dict(zip(CASES, map(json.loads, output.splitlines()), strict=True))
    assert {
        line: result
        for line, result in results.items()
        if result[0] != 2 or CASES[line] not in result[1]
    } == {}
