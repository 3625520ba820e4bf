"""Doing many numbered runs in other processes, on this computer or on a Dask cluster.

The work is given as a *task*: a function that takes a run's number and returns its result. The
*coordinator* is the process that the user started. It opens a pool with `pools.py`, and
`dispatch.py` feeds that pool with batches of numbers.
"""
