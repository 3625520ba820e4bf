"""The species as data. Nothing here imports NumPy, since the settings are made from it.

`table.py` has the keys of a species. `reading.py` lays a lesson's file and then the user's over
`species.toml`, and `checks.py` has the rules that the result must keep. Each number of each species
is also a setting, whose name and field `numbers.py` makes.
"""
