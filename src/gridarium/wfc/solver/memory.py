"""Refusing a job that would need too much memory, before any of it is allocated."""

import math

from gridarium.core import limits, machine
from gridarium.core.errors import LimitError
from gridarium.core.limits import Allowance
from gridarium.wfc.model.model import Model
from gridarium.wfc.solver.bitsets import WORD_BYTES, words_for
from gridarium.wfc.solver.layout import Layout

_BITSETS_PER_CELL = 3
_OTHER_BYTES_PER_CELL = 64

# The estimate is of the solver alone. The rest of the machine's memory is left for Python, and for
# drawing, saving and loading the world.
_SHARE_OF_MACHINE = 0.5
# Any machine can spare this much, and asking one what it has would slow a short run.
_BYTES_TO_SPARE = 64 * 2**20

_GB = 2**30


def check_memory(model: Model, layout: Layout, allowance: Allowance) -> None:
    """Refuse a solver that is past the limit on Wfc's memory, or too large for this machine."""
    bitset_bytes = WORD_BYTES * words_for(model.option_count)
    bytes_per_cell = (_BITSETS_PER_CELL * bitset_bytes) + _OTHER_BYTES_PER_CELL
    needed = layout.cell_count * bytes_per_cell
    if needed <= allowance.of(_BYTES_TO_SPARE):
        return

    stated_limit = allowance.of(limits.WFC_BYTES)
    machine_limit = allowance.of(int(_SHARE_OF_MACHINE * machine.memory()))
    most = min(stated_limit, machine_limit)
    if needed <= most:
        return

    limit = f"the limit is {stated_limit / _GB:.2g} GB"
    if machine_limit < stated_limit:
        limit += (
            f", or {machine_limit / _GB:.2g} GB with the {machine.memory() / _GB:.2g} GB "
            "of memory that there is here"
        )
    raise LimitError(
        f"{model.option_count:,} patterns at this size would take about {needed / _GB:.1f} GB, "
        f"and {limit}; try a size of {math.isqrt(most // bytes_per_cell)} or less"
    )
