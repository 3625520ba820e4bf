"""The search for an output. `search.py` has a step from start to finish."""
