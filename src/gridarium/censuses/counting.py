"""A census from start to finish.

`census` is the library's way in. The command line uses `Census` itself, to show its progress.
"""

import time
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Any

from gridarium.censuses.answer import answer_for
from gridarium.censuses.files import CensusFiles
from gridarium.censuses.sheet import draw_sheet
from gridarium.core import interrupts, limits
from gridarium.core.errors import GaveUp, GridariumError, SettingError, quote
from gridarium.core.files.names import PathLike, as_path, kind_of
from gridarium.core.files.writing import check_writable
from gridarium.core.parsing.numbers import divide_rounding_up, parse_count
from gridarium.core.settings.arguments import draw_seed
from gridarium.experiments.workers.dispatch import outcomes_of
from gridarium.experiments.workers.pools import open_pool
from gridarium.life.rules.rule import Rule
from gridarium.life.soups.fates import is_quick, settled_at, tally_of
from gridarium.life.soups.recipe import Recipe
from gridarium.life.soups.symmetries import symmetry_named
from gridarium.life.soups.tally import Lifespan, Tally
from gridarium.life.world import Life
from gridarium.output.figures import CHART_KINDS

USUAL_SOUPS = 10_000

# A worker is given the soups in **lots**, each of which takes about a tenth of a second.
_SOUPS_IN_A_QUICK_LOT = 500
_SOUPS_IN_A_SLOW_LOT = 4
_LOTS_NOT_WORTH_A_POOL = 10  # These are done here sooner than workers could start.
_SECONDS_BETWEEN_SAVES = 1
_MOST_LIFESPANS_IN_DOUBT = 500
# A rule is explosive if so many of its first soups reach a cap.
_UNSETTLED_IF_EXPLOSIVE = 8
_LEAST_SOUPS_TRIED = 12
_MOST_SOUPS_TRIED = 48


def census(
    soups: int = USUAL_SOUPS,
    *,
    seed: int | None = None,
    rule: str | None = None,
    rules: PathLike | None = None,
    symmetry: str = "C1",
    output: PathLike | None = None,
    plot: PathLike | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> dict[str, Any]:
    """Run random 16 x 16 soups to their ends on the open plane, and count what they leave.

        ga.census(10_000, seed=1)["objects"][0]["name"]  # "block"

    With an `output` table, the count is saved as it goes, and the same call carries on after an
    interruption. `plot` draws the commonest objects.
    """
    return Census(soups, seed, rule, rules, symmetry, output, plot).run(jobs, scheduler)


class Census:
    """A census that has been checked, and is ready to run."""

    def __init__(
        self,
        soups: object,
        seed: object,
        rule: str | None,
        rules: PathLike | None,
        symmetry: str,
        output: PathLike | None,
        plot: PathLike | None,
    ) -> None:
        self.soups = parse_count("soups", soups, 1, limits.CENSUS_SOUPS)
        self._is_seed_given = seed is not None
        seed = draw_seed() if seed is None else parse_count("seed", seed, 0, 2**64 - 1)
        self._recipe = Recipe(_rule_named(rule, rules), symmetry_named(symmetry), seed)
        self._files = None if output is None else CensusFiles(as_path(output))
        self._sheet_path = None if plot is None else _checked_sheet(as_path(plot))
        self.tally = Tally()
        """The fates of all the soups before the first that is not yet done."""

    def run(self, jobs: object, scheduler: str | None) -> dict[str, Any]:
        """Run the soups that are not yet counted, write any files, and return the result."""
        with interrupts.Held(), ExitStack() as stack:
            if self._files:
                stack.enter_context(self._files.reserved())
                self._recipe, self.tally = self._files.progress_towards(
                    self._recipe, self.soups, takes_any_seed=not self._is_seed_given
                )
            lots = stack.enter_context(closing(self._lots_in_order(jobs, scheduler)))
            self._count(lots)
        answer = answer_for(self._recipe, self.tally)
        if self._sheet_path:
            draw_sheet(answer, self._recipe.rule, self._sheet_path)
        return answer

    def _count(self, lots: Iterator[Tally]) -> None:
        saved_at = time.perf_counter()
        try:
            for lot in lots:
                self.tally.add(lot)
                if len(self.tally.longest_lived) > _MOST_LIFESPANS_IN_DOUBT:
                    self._date_the_longest_lived()
                if self._files and time.perf_counter() - saved_at > _SECONDS_BETWEEN_SAVES:
                    self._files.save_on_the_way(self._recipe, self.tally)
                    saved_at = time.perf_counter()
            self._date_the_longest_lived()
        finally:
            if self._files and self.tally.soups:
                self._files.save(self._recipe, self.tally)

    def _date_the_longest_lived(self) -> None:
        """Find the very generation at which each soup settled that may be among them."""
        tally = self.tally
        while vague := [span for span in tally.longest_lived if span.at_least < span.at_most]:
            generation = settled_at(self._recipe, vague[0])
            tally.longest_lived.remove(vague[0])
            tally.longest_lived.append(Lifespan(vague[0].soup, generation, generation))
            tally.trim()

    def _lots_in_order(self, jobs: object, scheduler: str | None) -> Generator[Tally, None, None]:
        """The tally of each lot of the soups that are left."""
        jobs = None if jobs is None else parse_count("jobs", jobs, 1, limits.THREADS)
        left = range(self.tally.soups, self.soups)
        size = _SOUPS_IN_A_QUICK_LOT if is_quick(self._recipe.rule) else _SOUPS_IN_A_SLOW_LOT
        lots = range(divide_rounding_up(len(left), size))
        task = partial(_tally_of_lot, self._recipe, left, size)
        if left.start == 0:
            _refuse_an_explosive_rule(self._recipe, self.soups)
        if scheduler is None and (jobs == 1 or len(lots) <= _LOTS_NOT_WORTH_A_POOL):
            yield from map(task, lots)
            return

        finished: dict[int, Tally] = {}
        next_lot = 0
        with closing(open_pool(task, Life, jobs, scheduler)) as pool:
            for outcomes in outcomes_of(lots, pool):
                if any(outcome.result is None for outcome in outcomes):
                    raise GridariumError("a worker died, perhaps for lack of memory")
                finished |= dict(outcomes)
                while next_lot in finished:
                    yield finished.pop(next_lot)
                    next_lot += 1


def _tally_of_lot(recipe: Recipe, soups: range, size: int, lot: int) -> Tally:
    return tally_of(recipe, soups[lot * size : (lot + 1) * size])


def _rule_named(rule: str | None, rules: PathLike | None) -> Rule:
    life = Life("empty", rule=rule, rules=rules)
    if life.settings.edges != "open":
        raise SettingError(
            f"rule {quote(rule)}: a census runs on the open plane; try '{life.settings.rule}'"
        )
    return life.as_pattern()._rule


def _checked_sheet(path: Path) -> Path:
    kind_of(path, CHART_KINDS)
    check_writable(path)
    return path


def _refuse_an_explosive_rule(recipe: Recipe, soups: int) -> None:
    """Try the first soups, since each that does not settle takes thousands of times as long."""
    unsettled = 0
    for number in range(min(max(soups, _LEAST_SOUPS_TRIED), _MOST_SOUPS_TRIED)):
        unsettled += tally_of(recipe, range(number, number + 1)).unsettled.count
        if unsettled == _UNSETTLED_IF_EXPLOSIVE:
            raise GaveUp(
                f"the rule {recipe.rule} is explosive, or never settles: {unsettled} of its first "
                f"{number + 1} soups passed {limits.CENSUS_CELLS:,} cells or were still changing "
                "at the cap; a census needs a rule under which nearly all settle"
            )
