"""Sweeps: many runs of one world, on this computer or a Dask cluster, into one table."""
