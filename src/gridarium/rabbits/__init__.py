"""An ecosystem: grass, rabbits that breed in pairs, and foxes that hunt them.

Start at `ecosystem.py`, which takes a turn by calling the kernels of `phases.py`.
"""
