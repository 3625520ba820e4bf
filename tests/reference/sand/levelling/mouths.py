"""Finding the ports under a body: its mouths, where it hangs in an opening with air below."""

from tests.reference.sand.levelling.ports import ANY_AIR, OPEN_AIR, Port
from tests.reference.sand.openings import WIDEST_PIPE

SHORTEST_PIPE = 4
WIDEST_ROW = WIDEST_PIPE + 2
ROWS_OF_TENSION = 3


def add_mouths(grid, survey, vessels):
    for x, y in vessels.body.places:
        if not is_mouth(grid, survey, x, y):
            continue
        density = grid[x, y].density
        receiver = Port((x, y + 1), -(y + 1) * density)
        vessels.receivers[OPEN_AIR].append(receiver)
        if not grid.settings.air_pressure:
            continue
        if not is_in_pipe(grid, x, y):
            vessels.receivers[ANY_AIR].append(receiver)
            continue

        # No bubble goes up a pipe, but liquid may be drawn back up it.
        cover = survey.air_at[x, y + 1]
        vessels.donors[cover].append(Port((x, y), -(y + ROWS_OF_TENSION) * density))
        if cover != OPEN_AIR:
            vessels.receivers[cover].append(receiver)
        grid.events["mouth of a pipe"] += 1


def is_mouth(grid, survey, x, y):
    if not (grid[x, y + 1].is_air and grid[x, y - 1].is_loose):
        return False
    # A wall may have come or gone since the openings were found. The run's first cell decides.
    return (survey.run_through(x, y)[0], y) in grid.openings


def is_in_pipe(grid, x, y):
    """Whether the walls around a cell are close together, and stay so for some rows up."""
    gap = gap_around(grid, x, y)
    if len(gap) > WIDEST_ROW:
        return False
    is_narrow = len(gap) <= WIDEST_PIPE
    for upper_y in range(y - 1, y - SHORTEST_PIPE, -1):
        ways_up = [x for x in gap if not grid[x, upper_y].is_solid]
        if not ways_up:
            return False
        upper_gap = gap_around(grid, ways_up[0], upper_y)
        if len(upper_gap) > WIDEST_ROW:
            is_at_a_bend = is_narrow and has_low_ceiling(grid, ways_up[0], upper_y)
            grid.events["bend in a pipe"] += is_at_a_bend
            return is_at_a_bend

        # The rows of a slanting pipe are wider than the pipe is.
        is_slanted = (upper_gap[0] - gap[0]) * (upper_gap[-1] - gap[-1]) > 0
        grid.events["slant in a pipe"] += is_slanted and not is_narrow
        is_narrow = is_narrow or is_slanted or len(upper_gap) <= WIDEST_PIPE
        gap = upper_gap
    return is_narrow


def has_low_ceiling(grid, x, y):
    return any(grid[x, y - rows].is_solid for rows in range(1, WIDEST_PIPE + 1))


def gap_around(grid, x, y):
    """The columns between the nearest solids on each side of a place."""
    left = x
    while not grid[left - 1, y].is_solid:
        left -= 1
    right = x
    while not grid[right + 1, y].is_solid:
        right += 1
    return range(left, right + 1)
