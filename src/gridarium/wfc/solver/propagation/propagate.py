"""Working through the queue, in the way that suits the size of the model."""

from gridarium.core.native.kernel import inline
from gridarium.core.native.lanes import LANES
from gridarium.wfc.solver.propagation.large_models import revise_by_faces
from gridarium.wfc.solver.propagation.small_models import revise_by_table
from gridarium.wfc.solver.tables import Tables
from gridarium.wfc.solver.wave import NO_CONFLICT, Wave, forget, has_room


@inline
def propagate(wave: Wave, tables: Tables) -> int:
    """Revise cells until the queue is empty. Return `NO_CONFLICT`, or a cell with no option."""
    tally = wave.tallies[0]
    while tally["head"] < tally["tail"]:
        if not has_room(wave, tally["tail"]):
            forget(wave, tables.words, tally["head"])  # Only the queue is kept.
        if tables.words == LANES:
            conflict = revise_by_table(wave, tables)
        else:
            conflict = revise_by_faces(wave, tables)
        if conflict != NO_CONFLICT:
            return conflict
    return NO_CONFLICT
