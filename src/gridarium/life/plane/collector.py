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
    QUARTERS,
    UNKNOWN,
    WORDS_PER_NODE,
    Nodes,
    Table,
)

_NODES_SAMPLED = 4096
# Both of these are shares of the room. Fewer recent branches are tried if too much would be kept.
_MOST_KEPT = 0.7
_RECENT_BRANCHES_KEPT = (0.45, 0.25, 0.1)
_NEVER = UNKNOWN  # The store's clock does not reach this.


def collect(table: Table, roots: Nodes, room: int) -> Nodes:
    """Keep the nodes within `roots`, and as many recent ones as fit well in `room`.

    Returns the new number of each node, or UNKNOWN for one that was dropped. The caller must make
    the table's slots anew.
    """
    for since in _times_to_try(table, room):
        kept = np.zeros(table.used[0], np.bool_)
        kept[0] = True
        kept[roots] = True
        _mark(table, since, kept)
        if np.count_nonzero(kept) <= _MOST_KEPT * room:
            break
    new_numbers = kept.cumsum(dtype=np.uint32) - np.uint32(1)
    new_numbers = np.where(kept, new_numbers, np.uint32(UNKNOWN))
    _close_up(table, new_numbers)
    return new_numbers


def _times_to_try(table: Table, room: int) -> list[int]:
    """Ever later times on the store's clock, since which a branch must have been used to stay."""
    count = int(table.used[0])
    sample = slice(1, count, (count // _NODES_SAMPLED) + 1)
    is_branch = table.levels[sample] > LEAF_LEVEL
    last_uses = table.fields[sample, LAST_USED][is_branch]
    times = []
    if last_uses.size:
        for share_of_room in _RECENT_BRANCHES_KEPT:
            share_of_branches = min(1, share_of_room * room / count)
            times.append(int(np.quantile(last_uses, 1 - share_of_branches)) + 1)
    return [*times, _NEVER]


@kernel
def _mark(table: Table, since: int, kept: NDArray[np.bool_]) -> None:
    """Add to `kept` the branches used `since` a time, their results, and all within any of them."""
    fields = table.fields
    levels = table.levels
    for node in range(1, len(kept)):
        if levels[node] > LEAF_LEVEL and fields[node, LAST_USED] >= since:
            kept[node] = True
            for result in (fields[node, FULL_RESULT], fields[node, PARTIAL_RESULT]):
                if result != UNKNOWN:
                    kept[result] = True
    # Quarters come before their node, so one pass backwards reaches all that is within the rest.
    for node in range(len(kept) - 1, 0, -1):
        if kept[node] and levels[node] > LEAF_LEVEL:
            for quarter in range(QUARTERS):
                kept[fields[node, quarter]] = True


@kernel
def _close_up(table: Table, new_numbers: Nodes) -> None:
    """Move each node that is kept to its new number, and renumber its quarters and results."""
    for node in range(len(new_numbers)):
        new = new_numbers[node]
        if new == UNKNOWN:
            continue
        for word in range(WORDS_PER_NODE):
            table.words[new, word] = table.words[node, word]
        table.levels[new] = table.levels[node]
        table.used[0] = new + 1
        if table.levels[new] > LEAF_LEVEL:
            # A result that was dropped becomes UNKNOWN here, and will be found again.
            for field in range(PARTIAL_RESULT + 1):
                if table.fields[new, field] != UNKNOWN:
                    table.fields[new, field] = new_numbers[table.fields[new, field]]
