"""Every pattern that comes with Golly either runs as it does there, or is refused by name."""

import gzip
import re
import warnings
from pathlib import Path

import pytest

import gridarium as ga
from tests.helpers import require
from tests.life.golly import run_golly

pytestmark = pytest.mark.slow

COLLECTION = Path("/usr/share/golly/Patterns")
TWO_STATE_PATTERNS = 198


def files():
    require(COLLECTION.is_dir(), "golly")
    return sorted(
        path for path in COLLECTION.rglob("*") if re.search(r"\.(rle|mc|lif)(\.gz)?$", path.name)
    )


def body(path):
    """The runs of an RLE file, which are the same for the same cells."""
    return "".join(
        line for line in Path(path).read_text("latin-1").splitlines() if line[:1] not in "#x"
    )


def read(path):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ga.GridariumWarning)
        return ga.Life(path)


def test_all_the_two_state_patterns_agree_after_100_generations():
    agreed, refusals = 0, []
    for path in files():
        try:
            life = read(path)
        except ga.GridariumError as error:
            refusals.append(str(error))
            continue
        if is_life_history(path):
            continue
        life.step(100)
        if ".mc" in path.name:
            check_as_macrocell(life, path)
        else:
            check_as_rle(life, path)
        agreed += 1
    assert agreed == TWO_STATE_PATTERNS
    assert [text for text in refusals if "rule '" not in text] == []


def is_life_history(path):
    data = path.read_bytes()
    if data.startswith(b"\x1f\x8b"):
        data = gzip.decompress(data)
    return b"LifeHistory" in data[:9999]


def check_as_rle(life, path):
    life.save("ours.rle")
    run_golly(path, "QuickLife", life.generation, "golly.rle")
    assert body("ours.rle") == body("golly.rle"), path


def check_as_macrocell(life, path):
    life.save("ours.mc")
    run_golly(path, "HashLife", life.generation, "golly.mc", "-i", "100")
    # Golly reads ours and writes it in its own order, so the lines can be compared.
    run_golly("ours.mc", "HashLife", 0, "rewritten.mc")
    assert nodes("rewritten.mc") == nodes("golly.mc"), path


def nodes(path):
    """A macrocell file as one number that depends only on its cells and where they are."""
    squares = [(0, 0)]
    for line in Path(path).read_text("latin-1").splitlines():
        if line[:1] in ".*$" and line:
            squares.append((hash(line.rstrip("$")), None))
        elif line[:1].isdigit():
            quarters = [squares[int(number)] for number in line.split()[1:]]
            squares.append((hash(tuple(code for code, _ in quarters)), quarters))
    quarters = squares[-1][1]
    # Golly may leave empty rings around the pattern.
    while all(
        not inner or not any(c for c, _ in inner[: 3 - i] + inner[4 - i :])
        for i, (_, inner) in enumerate(quarters)
    ):
        quarters = [inner[3 - i] if inner else (0, 0) for i, (_, inner) in enumerate(quarters)]
    return [code for code, _ in quarters]


@pytest.mark.parametrize(
    ("name", "power", "population"),
    [("metapixel-galaxy.mc.gz", 22, 6_138_530), ("catacryst.mc", 26, 2_322_555_087)],
)
def test_long_jumps_reach_the_populations_that_golly_does(name, power, population):
    require(COLLECTION.is_dir(), "golly")
    life = ga.Life(COLLECTION / "HashLife" / name, max_memory=50)
    life.step(2**power)
    assert life.stats() == {"population": population}
