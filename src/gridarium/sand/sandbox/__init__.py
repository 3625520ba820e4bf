"""The engine of many materials. `sandbox.py` has a step from start to finish."""
