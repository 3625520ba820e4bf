"""Sparing the twin a run that it has already agreed with.

`make test` runs the engine twice, the second time with bounds checks. If every cell of every step
is as it was, and no source has changed, then the twin would only repeat itself.
"""

import hashlib
import pickle
from functools import cache

from gridarium.core.files.writing import atomic_write
from gridarium.core.native.stored.cache import digest_of_files
from tests.helpers import ROOT

_PASSED = ROOT / ".pytest_cache" / "twins"


def check_once(check, inputs):
    """The result of `check()`, which is called unless it has passed on exactly these inputs."""
    question = pickle.dumps((inputs, _digest_of_sources()))
    file = _PASSED / hashlib.sha256(question).hexdigest()
    if not file.exists():
        answer = check()
        _PASSED.mkdir(parents=True, exist_ok=True)
        with atomic_write(file) as stream:
            pickle.dump(answer, stream)
    return pickle.loads(file.read_bytes())


@cache
def _digest_of_sources():
    files = [*ROOT.glob("tests/reference/sand/**/*.py"), *ROOT.glob("src/**/*.py")]
    return digest_of_files(files)
