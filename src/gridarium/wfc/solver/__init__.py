"""The search for an output in which every cell has one option, and all neighbours fit.

`solver.py` is what the rest of the package uses. For the algorithm, read `wave.py`, which has the
data, and then `search.py`, which takes a step from start to finish.
"""
