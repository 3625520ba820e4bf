"""Every limit on input, in one place. docs/limits.md lists the same figures."""

from gridarium.core.errors import LimitError

FILE_BYTES = 256 * 2**20  # after decompression
PLAYGROUND_MESSAGE_BYTES = 2**16
PLAYGROUND_FILE_BYTES = 32 * 2**20
IMAGE_SIDE = 16_384
ANIMATION_SIDE = 4096
ANIMATION_FRAMES = 20_000
TABLE_ROWS = 10_000_000
COUNT_BITS = 10_000  # of a number of steps
THREADS = 256
VARIATIONS = 1_000_000
BRUSH_RADIUS = 256
STROKE_CELLS = 2**24

GRID_CELLS = 2**26  # of a world that states no limit of its own
LIFE_CELLS = 2**32
LIFE_SIDE = 2**26  # A grid one cell wide still takes a 64-bit word for each row.
LIFE_LISTED_LEAVES = 2**22  # squares of 16 x 16 with any live cell, in a text format but macrocell
LIFE_WORDS = (
    LIFE_CELLS // 64
)  # of 64 cells in a row, any of them alive, in such a file that is read
LIFE_LEVEL = 12_000  # A macrocell file is at most 2^this cells a side.
SAND_CELLS = 8192**2
MATERIALS = 255
MATERIALS_BYTES = 2**20
RABBITS_CELLS = 4096**2
WFC_CELLS = 2048**2
WFC_OPTIONS = 20_000
WFC_SAMPLE_PIXELS = 8192**2
WFC_BYTES = 4 * 2**30


def check_grid(what: str, width: int, height: int, most_cells: int) -> None:
    if width * height > most_cells:
        side = int(most_cells**0.5)
        raise LimitError(
            f"{what} is {width}x{height}, {width * height:,} cells; "
            f"the limit is {most_cells:,}, such as {side}x{side}"
        )
