"""The classic rule of falling sand, a cell at a time."""

AIR = 0
SAND = 1


def classic_step(cells):
    """Take one step, in place."""
    height, width = cells.shape
    for y in range(height - 2, -1, -1):
        for x in range(width):
            if cells[y, x] != SAND:
                continue
            for to in (x, x - 1, x + 1):
                if 0 <= to < width and cells[y + 1, to] == AIR:
                    cells[y, x] = AIR
                    cells[y + 1, to] = SAND
                    break
