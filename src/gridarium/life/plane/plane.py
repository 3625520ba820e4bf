"""The open plane: a pattern, a rule, and the choice of which engine advances it.

Tiles cost the same for each generation, and that cost is easy to foresee. HashLife's is not: it may
be a million times less or ten times more. So HashLife runs on credit. Each jump is paid what tiles
would have cost for it, and is charged for its work; when the credit runs out, tiles take over. A
small share of their time is then put by, and once that reaches the **stake**, HashLife has another
try. The stake doubles with each failure, so a pattern that HashLife needs long to learn gets its
chance in the end, and one that it never learns loses only that share.

Costs are counted, not timed, so a run always makes the same choices. None changes the result.
"""

import logging

from gridarium.core.errors import LimitError
from gridarium.core.interrupts import checkpoint, pause_point
from gridarium.life.plane.building import painted, tree_of
from gridarium.life.plane.hashlife import Jump
from gridarium.life.plane.tiles import BYTES_PER_TILE, Tiles
from gridarium.life.plane.tree import Tree
from gridarium.life.rules.circuit import circuit_for
from gridarium.life.rules.routines import TILE_MARGIN
from gridarium.life.rules.rule import Rule
from gridarium.life.sparse import Sparse

# Rough nanoseconds. Only their ratios matter.
_RESULT_COST = 300
_JUMP_COST = 200_000
_TILE_COST, _TILE_GENERATION_COST, _GATE_COST = 50, 30, 1
_RUN_COST = 25_000
_CONVERSION_COST, _TILE_CONVERSION_COST = 500_000, 1000
_MOMENT = 10_000_000

_FIRST_STAKE, _HIGHEST_STAKE = 10**6, 10**13
_SHARE_PUT_BY, _SHARE_IN_A_LONG_RUN = 1 / 24, 1 / 2
_LONG_RUN = 200  # What is left would cost tiles this many times what they have spent so far.
_FIRST_STRIDE = 5
_THRASHING = 8  # times the results that would fill the table, and times the cost of tiles
_TILE_LEVEL = 6  # There are about half as many squares of this level as tiles.
_WIDEST_FOR_TILES = 2**60
_MOST_PASSES = 2**50

_log = logging.getLogger("gridarium")


class Plane:
    def __init__(self, tree: Tree, rule: Rule, most_bytes: int, before: Tree | None = None) -> None:
        self.rule, self.most_bytes = rule, most_bytes
        self.spent = 0.0
        """The cost of all its work so far."""
        self._store = tree.store
        self._tree: Tree | None = tree
        self._before, self._took_one = before, before is not None
        self._tiles: Tiles | None = None
        self._jump: Jump | None = None
        self._longest_stride = _FIRST_STRIDE
        self._credit = self._stake = float(_FIRST_STAKE)
        self._tiles_spent = 0.0
        self._awake_tiles, self._awake_share = 0.0, 1.0

    def fork(self, tree: Tree | None = None) -> "Plane":
        """A plane that shares this one's store, and so its thread."""
        return Plane(tree or self.tree, self.rule, self.most_bytes)

    @property
    def tree(self) -> Tree:
        self._tree = self._tree or self._from_tiles(earlier=False)
        return self._tree

    @property
    def before(self) -> Tree | None:
        """The generation before, if the last advance was by a single one."""
        if self._took_one:
            self._before = self._before or self._from_tiles(earlier=True)
        return self._before

    @property
    def population(self) -> int:
        return self._tiles.population if self._tiles else self.tree.population

    def paint(self, cells: Sparse, alive: bool) -> None:
        """An edited cell is not newborn."""
        before, brush = self.before, tree_of(cells, self._store)
        self._tree = painted(self.tree, brush, alive)
        self._before, self._tiles = before and painted(before, brush, alive), None

    def run(self, count: int) -> None:
        """Take exactly `count` generations, unless Ctrl-C stops it."""
        while count:
            checkpoint()
            count -= self.advance(count)

    def advance(self, limit: int) -> int:
        """Take up to `limit` generations, and say how many."""
        self._before, self._took_one = None, False
        while True:
            if self._tiles and self._credit >= self._stake:
                self._leave_tiles()
            start = self._tree
            taken = self._run_tiles(self._tiles, limit) if self._tiles else self._leap(limit)
            if taken:
                if limit == 1:
                    self._before, self._took_one = start, True
                return taken

    # Tiles

    @property
    def _most_tiles(self) -> int:
        return self.most_bytes // 2 // BYTES_PER_TILE

    def _cost_of_a_tile(self, generations: int) -> int:
        gates = len(circuit_for(self.rule).gates)
        return _TILE_COST + generations * (_TILE_GENERATION_COST + gates * _GATE_COST)

    def _run_tiles(self, tiles: Tiles, limit: int) -> int:
        generations = min(limit, TILE_MARGIN)
        ahead, each = limit // generations, self._cost_of_a_tile(generations)
        is_long = ahead > _LONG_RUN * self._tiles_spent / (self._awake_tiles * each + 1)
        share = _SHARE_IN_A_LONG_RUN if is_long else _SHARE_PUT_BY
        budget = min(_MOMENT, (self._stake - self._credit) / share)
        passes = min(ahead, _MOST_PASSES)
        taken, stepped = tiles.run(self.rule, generations, passes, int(budget / each) + 1)
        if not taken:
            if not tiles.make_room(self._most_tiles):
                self._leave_tiles()
            return 0
        self._tree, self._awake_share = None, tiles.awake_share
        self._awake_tiles = stepped / taken
        self._charge_tiles(_RUN_COST + (stepped + taken * (tiles.count // 32 + 1)) * each, share)
        return taken * generations

    def _charge_tiles(self, cost: float, share: float) -> None:
        self.spent += cost
        self._tiles_spent += cost
        self._credit += cost * share

    def _from_tiles(self, earlier: bool) -> Tree:
        assert self._tiles
        self._charge_tiles(
            _CONVERSION_COST + self._tiles.count * _TILE_CONVERSION_COST, _SHARE_PUT_BY
        )
        self._store.most_bytes = self.most_bytes - self._tiles.capacity * BYTES_PER_TILE
        return self._tiles.tree(self._store, earlier)

    def _leave_tiles(self) -> None:
        self._tree, self._tiles = self.tree, None
        self._longest_stride = _FIRST_STRIDE

    # HashLife

    def _leap(self, limit: int) -> int:
        """One jump, or 0 if tiles take over. Each may be twice as long as any before it."""
        tree = self.tree
        if not tree.root:
            return limit  # Nothing comes of nothing, since B0 rules are kept off the plane.
        stride = min((limit & -limit).bit_length() - 1, self._longest_stride)
        jump = self._jump
        if not jump or (jump.start, jump.rule, jump.stride) != (tree, self.rule, stride):
            self._store.most_bytes = self.most_bytes
            jump = self._jump = Jump(tree, self.rule, stride)
            self._charge_hashlife(_JUMP_COST)
        while True:
            if jump.is_stuck and not self._make_room(jump):
                return self._shorten(stride)
            if self._credit + self._worth(stride) < 0 and self._enter_tiles(stride):
                return 0
            budget = max(_FIRST_STAKE, min(self._credit + self._worth(stride), _MOMENT))
            self._charge_hashlife(_RESULT_COST * jump.work(int(budget) // _RESULT_COST))
            if result := jump.result():
                break
            pause_point()
        self._tree, self._jump = result, None
        self._credit = min(self._credit + self._worth(stride), self._stake)
        self._longest_stride = max(self._longest_stride, stride + 1)
        return 1 << stride

    def _make_room(self, jump: Jump) -> bool:
        """False if there is none, or so little that it keeps finding the same results again."""
        is_thrashing = jump.found > _THRASHING * self._store.capacity
        if is_thrashing and _RESULT_COST * jump.found > _THRASHING * self._worth(jump.stride):
            return False
        return self._store.make_room()

    def _charge_hashlife(self, cost: float) -> None:
        self.spent += cost
        self._credit -= cost

    def _worth(self, stride: int) -> float:
        """What tiles would cost for a jump."""
        passes = 2.0 ** min(max(stride - 3, 0), 200)
        return _RUN_COST + passes * self._awake_tiles * self._cost_of_a_tile(1 << min(stride, 3))

    def _enter_tiles(self, stride: int) -> bool:
        """Unless the pattern has outgrown the estimate of their cost, or their memory."""
        tree = self.tree
        count = min(2 * tree.count(_TILE_LEVEL), 2**200)
        self._awake_tiles = count * max(self._awake_share, 1 / 32)
        if self._credit + self._worth(stride) >= 0:
            return False
        self._stake = min(2 * self._stake, _HIGHEST_STAKE)
        if count > self._most_tiles or max(tree.bounds[2:]) > _WIDEST_FOR_TILES:
            self._credit = self._stake
            return False
        self._tiles, self._jump, self._credit = Tiles.of(tree, self._most_tiles), None, 0
        return True

    def _shorten(self, stride: int) -> int:
        """A shorter jump holds fewer nodes on its way."""
        self._jump = None
        if not stride:
            raise LimitError(
                f"the pattern has grown to need more than {self.most_bytes >> 20:,} MB; "
                "allow it more with --max-memory (in Python, max_memory)"
            )
        _log.info("memory is nearly full, which slows the run; --max-memory allows it more")
        self._longest_stride = stride // 2
        return 0
