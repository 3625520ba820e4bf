"""Handing out runs in batches, so that tiny ones are cheap and long ones are shared evenly.

Only a few batches are out at a time, which keeps memory flat however many runs there are. When a
worker dies, the runs that were out are suspects: they go again one at a time, with nothing else
running, and one that brings its worker down alone becomes a row with an error.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from itertools import chain, islice

from gridarium.core.errors import GridariumError
from gridarium.core.interrupts import checkpoint
from gridarium.experiments.pools import Pool
from gridarium.experiments.worker import Outcome, Report

_BATCH_SECONDS = 0.15
_LARGEST_BATCH = 1000
_BATCHES_PER_WORKER = 2
_SECONDS_BETWEEN_LOOKS = 0.1
_MOST_CRASHES_IN_A_ROW = 20
_CRASHED = "its worker died, perhaps for lack of memory"


def outcomes_of(runs: Iterable[int], pool: Pool) -> Iterator[list[Outcome]]:
    """In the order in which they finish."""
    fresh, size, crashes = iter(runs), 1, 0
    returned: deque[int] = deque()
    suspects: deque[int] = deque()
    out: dict[Future[Report], list[int]] = {}
    on_trial = None
    while True:
        checkpoint()
        room = _BATCHES_PER_WORKER * pool.size()
        if suspects and not out:
            batch = [suspects.popleft()]
            out[on_trial := pool.submit(batch)] = batch
        while len(out) < room and not suspects and on_trial not in out:
            if not (batch := list(islice(chain(_drained(returned), fresh), size))):
                break
            out[pool.submit(batch)] = batch
        if not out:
            return

        for future in wait(out, _SECONDS_BETWEEN_LOOKS, FIRST_COMPLETED).done:
            batch = out.pop(future)
            try:
                outcomes, seconds = future.result()
            except pool.crash:
                if (crashes := crashes + (future is on_trial)) > _MOST_CRASHES_IN_A_ROW:
                    raise GridariumError("the workers die whatever they are given") from None
                if future is on_trial:
                    yield [Outcome(batch[0], [{"error": _CRASHED}])]
                else:
                    suspects += batch
                continue
            except (Exception, CancelledError) as error:
                raise GridariumError(
                    f"a worker could not do its part ({type(error).__name__}: {error}); on a "
                    "cluster, the scheduler must stay up and each worker needs this Gridarium"
                ) from error
            returned += batch[len(outcomes) :]
            fitting = int(len(outcomes) * _BATCH_SECONDS / max(seconds, 1e-6))
            size, crashes = max(1, min(fitting, 4 * size, _LARGEST_BATCH)), 0
            yield outcomes


def _drained(queue: deque[int]) -> Iterator[int]:
    while queue:
        yield queue.popleft()
