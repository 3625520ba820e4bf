"""An ecosystem: grass, rabbits that breed in pairs, foxes that hunt them, and any other species.

| Here | Job |
|---|---|
| `species/` | The table of species, and reading it from TOML. |
| `engine/` | The field and its animals. Start at `ecosystem.py`, which takes a turn. |
| `terrain.py` | The kinds of ground, and reading a map of them. |
| `census.py`, `individuals.py`, `families.py` | What is told of species, animals and their kin. |
| `pictures/` | The ground, and the animals on it. |
"""
