"""Sand's materials and reactions, which are data.

`table.py` says what they are. They come from TOML files (`reading.py`, with `parsing.py`,
`devices.py` and `pairs.py`) or from a snapshot (`stored.py`), and pass the same `checks.py` either
way.
"""
