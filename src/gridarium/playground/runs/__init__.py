"""A world while it runs, and the record of its past. Nothing here knows of the network.

Start with `tab.py`, which puts the other modules together.
"""
