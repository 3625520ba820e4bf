"""Errors that arise in a user's own file, as the command line tells of them."""

import traceback

from gridarium.cli import console
from gridarium.cli.world_files import BrokenFileError
from gridarium.core.errors import GridariumError
from gridarium.core.tracebacks import in_one_line, users_traceback, with_place


def report(error: BaseException) -> str:
    """Print what went wrong, with the user's part of any traceback, and return it as one line."""
    if isinstance(error, GridariumError):
        line = with_place(str(error), error)
        console.say(f"error: {line}")
        return line
    if isinstance(error, BrokenFileError):
        error = error.__cause__ or error
    console.say_in_full(users_traceback(error) or "".join(traceback.format_exception(error)))
    return in_one_line(error)
