"""Making room among the nodes, by dropping those least likely to be wanted again.

Keeping only the pattern would throw away all that HashLife has learnt, and it would spend the rest
of a long jump learning the same things again. So the branches whose futures were asked for most
recently are kept as well, with those futures, as far as there is room.
"""

import numpy as np
from numpy.typing import NDArray

from gridarium.core.native.kernel import kernel
from gridarium.life.plane.nodes import (
    FULL_RESULT,
    LAST_USED,
    LEAF_LEVEL,
    PARTIAL_RESULT,
    UNKNOWN,
    Nodes,
    Table,
)

_BRANCHES_SAMPLED = 4096
_MOST_KEPT = 0.7  # of the room that is asked for
_SHARES_OF_BRANCHES = (0.45, 0.25, 0.1)


def collect(table: Table, roots: Nodes, room: int) -> Nodes:
    """Close up the nodes that are kept, and return the new number of each. Slots become stale."""
    count = int(table.used[0])
    sample = slice(1, count, count // _BRANCHES_SAMPLED + 1)
    ages = table.fields[sample, LAST_USED][table.levels[sample] > LEAF_LEVEL]
    shares = [min(1, share * room / count) for share in _SHARES_OF_BRANCHES if ages.size]
    for since in [*(int(np.quantile(ages, 1 - share)) + 1 for share in shares), UNKNOWN]:
        kept = np.zeros(count, np.bool_)
        kept[roots] = kept[0] = True
        _mark(table, since, kept)
        if np.count_nonzero(kept) <= _MOST_KEPT * room:
            break
    numbers = np.where(kept, kept.cumsum(dtype=np.uint32) - np.uint32(1), np.uint32(UNKNOWN))
    _close_up(table, numbers)
    return numbers


@kernel
def _mark(table: Table, since: int, kept: NDArray[np.bool_]) -> None:
    fields, levels = table.fields, table.levels
    for node in range(1, len(kept)):
        if levels[node] > LEAF_LEVEL and fields[node, LAST_USED] >= since:
            kept[node] = True
            for result in (fields[node, FULL_RESULT], fields[node, PARTIAL_RESULT]):
                if result != UNKNOWN:
                    kept[result] = True
    # Quarters come before their node, so one pass backwards reaches all that is within the rest.
    for node in range(len(kept) - 1, 0, -1):
        if kept[node] and levels[node] > LEAF_LEVEL:
            for quarter in range(4):
                kept[fields[node, quarter]] = True


@kernel
def _close_up(table: Table, numbers: Nodes) -> None:
    for node in range(len(numbers)):
        new = numbers[node]
        if new == UNKNOWN:
            continue
        for word in range(4):
            table.words[new, word] = table.words[node, word]
        table.levels[new], table.used[0] = table.levels[node], new + 1
        if table.levels[new] > LEAF_LEVEL:
            for field in range(PARTIAL_RESULT + 1):
                if table.fields[new, field] != UNKNOWN:
                    table.fields[new, field] = numbers[table.fields[new, field]]
