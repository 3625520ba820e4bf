"""Snapshots: a world in one `.npz` file, from which every later release can carry on.

The file holds the world's arrays beside a JSON header. docs/formats.md gives the layout.
"""
