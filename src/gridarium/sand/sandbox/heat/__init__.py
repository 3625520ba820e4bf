"""Heat: how a cell holds it, how it flows, and what it changes.

Beside each cell lies a whole number, its **heat**, which moves when the cell does. It is the energy
that the cell has above what its material would have at room temperature. So a world in which all is
at room temperature has only zeros, and need not move them.

A material has a **range** of temperatures, with an **end** each way, such as water's 0 and 100 °C.
Within that, temperature is heat divided by capacity. At an end it stays put while further heat pays
the latent heat, and once that is paid the cell becomes another material.

Heat is only ever passed from one cell to another as a whole number, or else written in the
**ledger**, under the account that it came from. So the books balance exactly.

| Here | Job |
|---|---|
| `cells.py` | One cell's heat, temperature and entries in the ledger. |
| `conduction.py` | The last pass of a step, in which heat flows. |
| `tending.py` | What that pass does for the few cells that change or have power. |
| `handling.py` | Reading and changing heat between steps. |

The tables of the materials are in `../thermal.py`.
"""
