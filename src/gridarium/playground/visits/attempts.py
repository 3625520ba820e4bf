"""Doing a job for the page so that its errors and warnings become replies, and the visit lasts."""

import logging
from collections.abc import Callable
from typing import NamedTuple

from gridarium.core import interrupts
from gridarium.core.errors import GridariumError, collecting_warnings
from gridarium.core.tracebacks import in_one_line
from gridarium.playground.protocol import Reply, problem

_log = logging.getLogger("gridarium")


class Outcome(NamedTuple):
    """How a job turned out, and what to tell the page."""

    replies: list[Reply]
    worked: bool
    was_cancelled: bool = False


def attempt(job: Callable[[], Reply | None], setting: str | None = None) -> Outcome:
    """Do a job, which may return a reply. A problem is shown beside `setting`, if one is named."""
    try:
        with collecting_warnings() as warnings:
            reply = job()
    except interrupts.Cancelled:
        return Outcome([], worked=False, was_cancelled=True)
    except (GridariumError, MemoryError) as error:
        return Outcome([problem(error, setting)], worked=False)
    except Exception as error:  # A fault in a user's own world must not cost the other tabs.
        _log.exception("the playground met an error")
        return Outcome([problem(in_one_line(error))], worked=False)

    replies: list[Reply] = [reply] if reply else []
    replies += [problem(warning, setting) for warning in warnings]
    return Outcome(replies, worked=True)
