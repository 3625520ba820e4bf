"""The engine of many materials. Start at `sandbox.py`, which takes a step from start to finish.

The data is in `cell.py`, `grid.py`, `rules.py` and `thermal.py`. A step has these passes:

1. `falling.py`, after `openings.py`
2. `reacting.py`, with `sources.py`, `blasts.py`, `sparks.py` and `becoming.py`
3. `spreading.py`, with `sliding.py`, `wafting.py` and `flying.py`
4. `blowing.py` and `wind.py`, while there is any wind
5. `levelling/`
6. `heat/`, unless all is at room temperature

Between steps there are `painting.py`, `saving.py` and `render.py`.
"""
