"""The built-in scenes, a function for each. Positions are in hundredths of the width and height.

`drawing.py` lists them. They are in `motion.py`, `heat.py` and `fire.py`, and draw on `canvas.py`.
"""
