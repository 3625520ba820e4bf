"""Every limit on input, in one place. docs/limits.md lists the same figures."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from gridarium.core.errors import LimitError

FILE_BYTES = 256 * 2**20  # after decompression
PLAYGROUND_MESSAGE_BYTES = 2**20
PLAYGROUND_MESSAGES_PER_SECOND = 1000
PLAYGROUND_VISITORS = 40
PLAYGROUND_ABSENT_SECONDS = 3600
PLAYGROUND_HISTORY_BYTES = 512 * 2**20  # for each world's undoing and timeline
GUEST_SHARE = 32  # In a class, each has this much less of every limit on memory.
PLAYGROUND_FILE_BYTES = 32 * 2**20
IMAGE_SIDE = 16_384
ANIMATION_SIDE = 4096
ANIMATION_FRAMES = 20_000
TABLE_ROWS = 10_000_000
COUNT_BITS = 10_000  # of a number of steps
THREADS = 256
SWEEP_RUNS = 10_000_000
SWEEP_VALUES = 1_000_000  # of one setting, or seeds
SWEEP_ROWS = 100_000  # of one run
VARIATIONS = 1_000_000
BRUSH_RADIUS = 256
STROKE_CELLS = 2**24

GRID_CELLS = 2**26  # of a world that states no limit of its own
ITEMS_PER_CELL = 16  # in an array of such a world's snapshot
LIFE_CELLS = 2**32
LIFE_SIDE = 2**26  # A grid one cell wide still takes a 64-bit word for each row.
# In a text format but macrocell: squares of 16 x 16 to write, and pieces of 64 in a row to read.
LIFE_LISTED_LEAVES, LIFE_WORDS = 2**22, LIFE_CELLS // 64
LIFE_SELECTED_CELLS = 2**22
LIFE_SNAPSHOT_BYTES = 8 * 2**30  # of nodes, for each tree
LIFE_LEVEL = 12_000  # A macrocell file is at most 2^this cells a side.
APGCODE_LENGTH = 100_000
SAND_CELLS = 8192**2
MATERIALS = 255
MATERIALS_BYTES = 2**20
MATERIALS_PAIRS = 100_000  # that the reactions name, with each tag spelled out
RABBITS_CELLS = 4096**2
WFC_CELLS = 2048**2
WFC_OPTIONS = 20_000
WFC_SAMPLE_PIXELS = 8192**2
WFC_BYTES = 4 * 2**30


@dataclass(frozen=True)
class Allowance:
    """One user's part of each limit on memory.

    Someone at their own computer has the whole of every limit. A guest in a class shares the
    teacher's computer, and has a small part. A world hands its allowance to whatever reads or
    allocates for it.
    """

    shared_among: int = 1

    def of(self, limit: int) -> int:
        """This user's part of one of the limits above."""
        return limit // self.shared_among // _divisor.get()

    def check_grid(self, what: str, width: int, height: int, most_cells: int) -> None:
        """Refuse a grid that has more than this user's part of `most_cells`."""
        allowed = self.of(most_cells)
        if width * height > allowed:
            side = int(allowed**0.5)
            raise LimitError(
                f"{what} is {width}x{height}, {width * height:,} cells; "
                f"the limit is {allowed:,}, such as {side}x{side}"
            )


WHOLE = Allowance()
GUEST = Allowance(shared_among=GUEST_SHARE)

_divisor = ContextVar("divisor", default=1)


@contextmanager
def divided_by(divisor: int) -> Iterator[None]:
    """Within this, the limits on memory are so many times lower."""
    token = _divisor.set(divisor)
    try:
        yield
    finally:
        _divisor.reset(token)


def allowed(limit: int) -> int:
    return limit // _divisor.get()


def check_grid(what: str, width: int, height: int, most_cells: int) -> None:
    WHOLE.check_grid(what, width, height, most_cells)
