"""The pass in which liquids find their level. `levelling.py` takes it from start to finish.

Sliding alone leaves a long slope, and never climbs the far arm of a U-tube. So cells are also
carried from where a body of liquid stands high to where it stands low, as pressure would push them.
Every such move loses energy, so levelling comes to an end.

| Here | Job |
|---|---|
| `bodies.py` | Finding the bodies of liquid, and the pockets of air. |
| `ports.py` | The table of places where a body can lose or gain a cell, and its terms. |
| `surfaces.py`, `mouths.py` | Finding those places: on top of a body, and under it. |
| `trading.py` | Carrying cells from one port of a body to another. |
| `pushing.py` | The same through several bodies, as when water pushes a plug of oil. |
"""
