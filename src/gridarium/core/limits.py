"""Every limit on input, in one place. docs/limits.md lists the same figures."""

from dataclasses import dataclass

from gridarium.core.errors import LimitError

# Files and outputs
FILE_BYTES = 256 * 2**20  # This is after decompression.
IMAGE_SIDE = 16_384
ANIMATION_SIDE = 4096
ANIMATION_FRAMES = 20_000
TABLE_ROWS = 10_000_000

# Runs
COUNT_BITS = 10_000  # A number of steps is below 2 to this power.
THREADS = 256
VARIATIONS = 1_000_000
BRUSH_RADIUS = 256
STROKE_CELLS = 2**24

# Sweeps
SWEEP_RUNS = 10_000_000
SWEEP_VALUES = 1_000_000  # One setting, or the seed, may take this many values.
SWEEP_ROWS = 100_000  # One run may give this many rows.

# The playground
PLAYGROUND_MESSAGE_BYTES = 2**20
PLAYGROUND_MESSAGES_PER_SECOND = 1000
PLAYGROUND_FILE_BYTES = 32 * 2**20
PLAYGROUND_VISITORS = 40
PLAYGROUND_ABSENT_SECONDS = 3600
PLAYGROUND_HISTORY_BYTES = 512 * 2**20  # Each world has this for its undoing and its timeline.
PLAYGROUND_JOURNAL_BYTES = 4 * 2**20  # A run's edits may take this much, as text.
PLAYGROUND_KEPT_BYTES = 200 * 2**20  # A browser keeps this much of a user's work.
PLAYGROUND_KEPT_WORKS = 100
PLAYGROUND_LINK_CHARACTERS = 16_000  # A link has this many for its files and edits.
PLAYGROUND_LINK_BYTES = 2**20  # They may unpack to this much.
GUEST_SHARE = 32  # In a class, each limit on memory is divided by this.

# A user's own world
GRID_CELLS = 2**26  # This holds unless its settings state another limit.
ITEMS_PER_CELL = 16  # An array in its snapshot may be this many times the largest grid.

# Life
LIFE_CELLS = 2**32
LIFE_SIDE = 2**26  # A grid one cell wide still takes a 64-bit word for each row.
LIFE_WORDS = LIFE_CELLS // 64  # A text file is read into words, each a row of 64 cells.
LIFE_LISTED_LEAVES = 2**22  # A text file is written from leaves, each a square of 16 x 16 cells.
LIFE_SELECTED_CELLS = 2**22
LIFE_SNAPSHOT_BYTES = 8 * 2**30  # Each tree of a snapshot may have this much in nodes.
LIFE_LEVEL = 12_000  # A macrocell file's side is at most 2 to this power.
APGCODE_LENGTH = 100_000
RULE_FILE_BYTES = 64 * 2**20
RULE_FILE_LINES = 2**21
RULE_ROWS = 2**20  # A rule table may come to this many, with variables and symmetry spelled out.
RULE_ROWS_BY_STATES = 2**26  # Its rows, multiplied by its states, may come to this.
RULE_TREE_WAYS = 2**24  # A rule tree has this many nodes, divided by its states.
CENSUS_SOUPS = 10**12
CENSUS_CELLS = 2**14  # A soup that passes this population, and is no gun or puffer, is given up.
PATTERN_NODES = 2**24  # A move or a union of large patterns may make this many of one level.

# Sand
SAND_CELLS = 8192**2
# Within these four, a cell's heat always fits in 32 bits.
COLDEST = -273.15
HOTTEST = 3000
HEAT_CAPACITY = 5
JOULES = 5000
THERMOMETERS = 4
MATERIALS = 255
MATERIALS_BYTES = 2**20
MATERIALS_STORED_BYTES = 12 * 2**20  # A snapshot has this much for each part of the table.
MATERIALS_PAIRS = 100_000  # The reactions may name this many pairs, with each tag spelled out.

# Rabbits
RABBITS_CELLS = 4096**2
SPECIES = 6  # Each has two bits of the sixteen that say what is in a cell.
SPECIES_BYTES = 2**20

# Wfc
WFC_CELLS = 2048**2
WFC_OPTIONS = 20_000
WFC_SAMPLE_PIXELS = 8192**2
WFC_EXAMPLES = 256
WFC_WISHES = 256  # A list such as `amounts` may have this many parts.
WFC_NESTING = 100  # The elements of a Tiled file may lie this deep within each other.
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
        return limit // self.shared_among

    @property
    def playground_file_bytes(self) -> int:
        """The size of the largest file that this user's page may send."""
        return min(PLAYGROUND_FILE_BYTES, self.of(FILE_BYTES))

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
