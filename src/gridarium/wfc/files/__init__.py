"""The formats in which people keep samples, fixed cells and finished maps.

`samples.py` and `fixed_cells.py` take a file of any kind, and hand it to the reader of its format.
"""
