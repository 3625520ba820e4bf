"""How soon input that is past a limit is refused, as whole commands."""

import subprocess
import sys
from collections.abc import Iterator

from benchmarks.measure import Row, medians, seconds
from tests.hostile.past_limits import CASES, write_files


def refusal_seconds(line: str) -> float:
    def refuse() -> None:
        command = [sys.executable, "-m", "gridarium", *line.split()]
        assert CASES[line] in subprocess.run(command, capture_output=True, text=True).stderr

    return medians(lambda: seconds(refuse), rounds=2)[0]


def rows() -> Iterator[Row]:
    write_files()
    times = sorted((refusal_seconds(line), line) for line in CASES)
    yield f"The median of {len(times)} refusals", f"{times[len(times) // 2][0]:.1f} s", "about 2 s"
    yield f"The slowest, `{times[-1][1]}`", f"{times[-1][0]:.1f} s", "about 2 s"
