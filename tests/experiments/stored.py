"""The sweeps whose tables are stored in tests/data/sweeps, in a folder for each release.

To store a release's tables, run `python -m tests.experiments.stored VERSION` with that release's
source first on the path. Never remake the tables of a version that has been released.
"""

import sys

import numpy as np

import gridarium as ga
from tests.experiments.worlds import Drift
from tests.helpers import ROOT

TABLES = ROOT / "tests" / "data" / "sweeps"

SWEEPS = {
    "life": (
        ga.Life,
        {
            "vary": {"density": [2e-5, 0.3], "rule": ["Life", "HighLife"]},
            "size": 16,
            "steps": 60,
            "until_settled": True,
        },
    ),
    "life-every": (
        ga.Life,
        {"pattern": np.eye(3, dtype=np.uint8), "vary": {"size": "8,9"}, "steps": 5, "every": 2},
    ),
    "sand": (ga.Sand, {"vary": {"scene": ["hourglass", "u-tube"]}, "size": "30x24", "steps": 20}),
    "rabbits": (
        ga.Rabbits,
        {"vary": {"foxes": [False, True], "grass_growth": [0.3, 1]}, "size": 12, "steps": 20},
    ),
    "wfc": (ga.Wfc, {"sample": "maze", "vary": {"n": [2, 3]}, "size": 10}),
    "drift": (Drift, {"vary": {"pull": [-0.25, 0.5]}, "steps": 6}),
    "drift-every": (Drift, {"steps": 6, "every": 2}),
}


def sweep(name, output="runs.csv", **changes):
    """Run one of the stored sweeps, with two seeds unless `changes` says otherwise."""
    kind, options = SWEEPS[name]
    return ga.sweep(kind, **({"seeds": 2, "jobs": 1, "output": output} | options | changes))


if __name__ == "__main__":
    folder = TABLES / sys.argv[1]
    folder.mkdir(parents=True, exist_ok=True)
    for name in sys.argv[2:] or SWEEPS:
        sweep(name, output=folder / f"{name}.csv")
