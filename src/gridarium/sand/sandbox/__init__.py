"""The engine of many materials. Start at `sandbox.py`, which takes a step from start to finish.

The data is in `cell.py`, `grid.py` and `rules.py`. A step has four passes, with their helpers:

1. `falling.py`
2. `reacting.py`, with `sources.py` and `blasts.py`
3. `spreading.py`, with `sliding.py`, `wafting.py` and `flying.py`
4. `levelling.py`, with `bodies.py` and `ports.py`
"""
