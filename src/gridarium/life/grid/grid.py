"""Stepping a bounded grid: how the generations are shared out among passes, bands and threads."""

import copy
import math
from typing import Self

import numpy as np

from gridarium.core.interrupts import checkpoint
from gridarium.core.native.bits import Word, Words
from gridarium.core.native.lanes import LANES
from gridarium.core.native.threads import in_parallel, threads_for
from gridarium.life.grid.bands import Job, new_scratch, run_passes
from gridarium.life.grid.bitmap import Bitmap
from gridarium.life.rules.routines import strip_routine
from gridarium.life.rules.rule import Rule

_DEPTH = 32
_BAND_HEIGHT = 512
_WORDS_PER_SLICE = 2**24  # Word updates between two looks at Ctrl-C: about 20 ms.
_WORDS_PER_THREAD = 2**18  # A pass with less work than this for each thread gains nothing.

_NO_FINGERPRINTS = np.zeros(0, Word)


class Grid:
    """The current generation and the one before it, with wrapping or dead edges."""

    def __init__(self, now: Bitmap, before: Bitmap, rule: Rule, wraps: bool) -> None:
        self.now, self.before, self.rule, self.wraps = now, before, rule, wraps

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.now, twin.before = self.now.copy(), self.before.copy()
        return twin

    def slice_of(self, limit: int) -> int:
        """How many of `limit` generations take only a moment."""
        strips, height = self.now.words.shape
        passes = _WORDS_PER_SLICE // (strips * (height + 2 * _DEPTH) * _DEPTH)
        return min(limit, max(passes, 1) * _DEPTH + 1)

    def advance(self, limit: int, threads: int | None) -> int:
        """Take up to `limit` generations, and say how many."""
        count = self.slice_of(limit)
        self._take(count, threads, _NO_FINGERPRINTS)
        return count

    def run(self, count: int, threads: int | None) -> None:
        """Take exactly `count` generations, unless Ctrl-C stops it."""
        while count:
            checkpoint()
            count -= self.advance(count, threads)

    def trace(self, count: int, threads: int | None) -> Words:
        """Take `count` generations, and return a hash of each."""
        fingerprints = np.zeros(count, Word)
        self._take(count, threads, fingerprints)
        return fingerprints

    def _take(self, count: int, threads: int | None, fingerprints: Words) -> None:
        # Deeper passes copy less often, but spend more on the rows around each band.
        depth = min(_DEPTH, math.isqrt((self.now.height + 1) // 2))
        passes, rest = divmod(count - 1, depth)
        self._take_passes(depth, passes, threads, fingerprints)
        self._take_passes(rest, 1, threads, fingerprints[passes * depth :])
        # The last generation goes alone, which leaves the one before it in `before`.
        self._take_passes(1, 1, threads, fingerprints[count - 1 :])

    def _take_passes(
        self, depth: int, passes: int, threads: int | None, fingerprints: Words
    ) -> None:
        if not depth or not passes:
            return
        words = self.now.words
        parts = min(threads_for(words.size * depth, _WORDS_PER_THREAD, threads), self.now.height)
        if parts == 1:
            self._pass_over_rows(0, 1, depth, passes, fingerprints)
            if passes % 2:
                self.now, self.before = self.before, self.now
            return
        for done in range(0, passes * depth, depth):
            self._share_pass(parts, depth, fingerprints[done : done + depth])
            self.now, self.before = self.before, self.now

    def _share_pass(self, parts: int, depth: int, fingerprints: Words) -> None:
        shares = np.zeros((parts, fingerprints.size), Word)
        in_parallel(lambda part: self._pass_over_rows(part, parts, depth, 1, shares[part]), parts)
        fingerprints += shares.sum(axis=0)

    def _pass_over_rows(
        self, part: int, parts: int, depth: int, passes: int, hashes: Words
    ) -> None:
        strips, height = self.now.words.shape
        top, bottom = height * part // parts, height * (part + 1) // parts
        # The fewest rounds of bands that cover the rows, with all bands of one even height.
        rounds = -((top - bottom) // (LANES * _BAND_HEIGHT))
        band = 2 * -((top - bottom) // (2 * LANES * rounds))
        routine = strip_routine(self.rule)
        job = Job(self.now.width, self.wraps, routine, top, bottom, band, depth, passes)
        run_passes(job, self.now.words, self.before.words, new_scratch(strips, job), hashes)
