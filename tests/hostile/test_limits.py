"""`benchmarks/limits.py` times the same refusals."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.hostile.past_limits import CASES, write_files

pytestmark = pytest.mark.slow

resource = pytest.importorskip("resource")

PROGRAM = """
import contextlib, io, json, sys
from gridarium.cli.main import exit_code
for line in sys.argv[1:]:
    with contextlib.redirect_stderr(io.StringIO()) as errors, contextlib.redirect_stdout(None):
        code = exit_code(line.split())
    print(json.dumps([code, errors.getvalue()]))
"""


def outcomes_under_caps(commands):
    """The exit code and the errors of each."""

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (120, 120))

    output = subprocess.check_output([sys.executable, "-c", PROGRAM, *commands], preexec_fn=cap)
    return dict(zip(commands, map(json.loads, output.splitlines()), strict=True))


def test_each_limit_is_kept_under_a_cap_on_memory_and_time():
    write_files()
    assert {
        line: (code, errors)
        for line, (code, errors) in outcomes_under_caps(CASES).items()
        if code != 2 or CASES[line] not in errors
    } == {}


def test_a_long_run_of_one_thing_does_not_take_the_square_of_its_length():
    """Any of these would then be hours past the cap."""
    spaces, header = " " * 2**21, "x = 3, y = 1"
    tiles = "".join(f"<tile name='{k}'/>" for k in range(19_000))
    subsets = "".join(f"<subset name='{k}'><tile name='{k}'/></subset>" for k in range(19_000))
    files = {
        "life comment.mc": (f"[M2]\n#C a{spaces}b\n*$\n", 0),
        "life node.mc": (f"[M2]\n*$\n4 1{spaces}0 0 0\n", 0),
        "life indent.mc": (f"[M2]\n{spaces}?", 2),
        "life rule.rle": (f"{header}, rule = {spaces}$", 2),
        "life prose.rle": (f"{'b$' * 2**20}?\n{header}\n3o!", 0),
        "life blocks.lif": ("#P 1 1\n*\n" * 2**19, 0),
        "wfc subsets.xml": (f"<set><tiles>{tiles}</tiles><subsets>{subsets}</subsets></set>", 2),
        "sand --materials key.toml": (f"[a{'.b' * 2**18}]", 2),
    }
    for line, (text, _) in files.items():
        Path(line.split()[-1]).write_text(text)
    codes = {line: code for line, (code, _) in outcomes_under_caps(files).items()}
    assert codes == {line: code for line, (_, code) in files.items()}
