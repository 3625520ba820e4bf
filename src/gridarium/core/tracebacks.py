"""An error in a user's own code, told by that code's lines and not by ours."""

import traceback
from pathlib import Path
from types import FrameType, TracebackType

from gridarium.core.digest.packages import is_library


def users_traceback(error: BaseException) -> str | None:
    """The traceback from where we called the user's code, or None if that had no part in it."""
    start = _first_of_the_users(error)
    if start is None and not isinstance(error, SyntaxError):
        return None
    report = traceback.TracebackException(type(error), error, start)
    for index, (frame, line) in enumerate(traceback.walk_tb(start)):
        if _file_of(frame) != frame.f_code.co_filename and index < len(report.stack):
            name = frame.f_code.co_name
            report.stack[index] = traceback.FrameSummary(_file_of(frame), line, name)
    return "".join(report.format()).rstrip()


def with_place(message: str, error: BaseException) -> str:
    """A message, followed by the last line of the user's code that the error came through."""
    if isinstance(error, SyntaxError):
        return message  # It names its own place.
    frames = traceback.walk_tb(_first_of_the_users(error))
    places = [(_file_of(frame), line) for frame, line in frames if _is_users(frame)]
    if not places:
        return message
    file, line = places[-1]
    return f"{message} ({Path(file).name}, line {line})"


def in_one_line(error: BaseException) -> str:
    """An error that we did not raise, with its kind and its place."""
    return with_place(f"{type(error).__name__}: {error}", error)


def _first_of_the_users(error: BaseException) -> TracebackType | None:
    link = error.__traceback__
    while link and _package_of(link.tb_frame) != "gridarium":  # These are what called us.
        link = link.tb_next
    while link and not _is_users(link.tb_frame):
        link = link.tb_next
    return link


def _file_of(frame: FrameType) -> str:
    """Where a frame's code lies. Code that was sent to a worker has lost its own note of that."""
    file = frame.f_code.co_filename
    return str(frame.f_globals.get("__file__", file)) if file == "<dynamic-code>" else file


def _is_users(frame: FrameType) -> bool:
    return not is_library(_package_of(frame))


def _package_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__", "builtins")).partition(".")[0]
