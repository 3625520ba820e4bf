"""The field, its animals, and the kernels that take a turn. docs/rabbits.md has the rules in words.

| Here | Job |
|---|---|
| `ecosystem.py` | A turn's phases, in order, and its books. |
| `feeding.py`, `moving.py`, `breeding.py`, `arriving.py` | The phases. |
| `choices.py`, `fleeing.py` | Where an animal goes, and where a litter is born. |
| `surroundings.py` | Which cells an animal can reach, past fences and across edges. |
| `visiting.py` | Taking the cells of a phase in a random order. |
| `animal.py`, `field.py` | How an animal and a cell are held. |
| `pedigree.py`, `traits.py` | Each animal's id, parents and genes, and what its genes do. |
| `herd.py` | One species, from its entry in the table to the form that kernels read. |

Each `key` seeds the random choices of one phase in one turn. Conditions are often joined with `&`
and `|` rather than `and` and `or`, because on a crowded field a branch is a coin toss that the
processor keeps losing.
"""
