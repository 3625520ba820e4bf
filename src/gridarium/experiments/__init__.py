"""Sweeps: many runs of one world, on this computer or a Dask cluster, into one table.

Start reading at `sweeping.py`, which joins the parts:

- `design/` says which runs there are, and gives each a number.
- `runs.py` does one run, and turns it into rows of text (`entries.py`).
- `workers/` shares numbered runs among processes. It knows nothing of what a run is.
- `provenance/` tells this sweep's rows from those of another set-up or release.
- `table/` keeps the rows in a CSV file, from which a stopped sweep carries on.
- `results/` makes counts, arrays and a chart of the finished table.
"""
