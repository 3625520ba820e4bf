"""Stopping a run between two steps, never in the middle of one.

There are three ways to stop it:

- **Ctrl-C.** Inside `with Held():` the first one is only noted. It is raised at the next
  `checkpoint()`, or when the block ends, so the world is whole and can still be saved. A second one
  is raised at once.
- **Another thread.** Inside `with cancelled_by(event):`, setting the event raises `Cancelled` at
  the next `checkpoint()`.
- **The clock.** `with for_at_most(seconds):` ends quietly at the first `pause_point()` after that
  long, for a caller that must stay responsive.
"""

# This is the C half of `signal`. The Python half adds 30 microseconds, five small steps' worth.
import _signal as signal  # type: ignore[import-not-found]
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_deadline: ContextVar[float | None] = ContextVar("deadline", default=None)
_cancel: ContextVar[threading.Event | None] = ContextVar("cancel", default=None)


class Cancelled(BaseException):
    """Another thread has stopped the run, as Ctrl-C would."""


class Abrupt(KeyboardInterrupt):
    """A second Ctrl-C, which may have come in the middle of a step."""


class _OutOfTime(BaseException):
    """A `for_at_most` block has had its time."""


class Held:
    """A block that holds Ctrl-C back. Blocks may nest. A program's own handler is left alone."""

    # A process has one handler for a signal, so this state is shared by all blocks.
    _is_holding = False
    _was_pressed = False

    def __enter__(self) -> None:
        self._is_outermost = not Held._is_holding and _on_main_thread()
        if not self._is_outermost:
            return
        Held._is_holding = True
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, interrupt)

    def __exit__(self, error_type: object, *_: object) -> None:
        if not self._is_outermost:
            return
        was_pressed = Held._was_pressed
        Held._was_pressed = False
        Held._is_holding = False
        if signal.getsignal(signal.SIGINT) is interrupt:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        if was_pressed and error_type is None:
            raise KeyboardInterrupt


def interrupt(*_: object) -> None:
    """Act as Ctrl-C does. This can be the handler of any signal."""
    if Held._was_pressed:
        raise Abrupt
    if not Held._is_holding:
        raise KeyboardInterrupt
    Held._was_pressed = True


def checkpoint() -> None:
    """Raise the Ctrl-C that is being held back, or `Cancelled`, if either is due."""
    if Held._was_pressed and _on_main_thread():
        raise KeyboardInterrupt
    event = _cancel.get()
    if event is not None and event.is_set():
        raise Cancelled


def pause_point() -> None:
    """A `checkpoint()` at which no work is lost: asking for the same again carries on from it."""
    checkpoint()
    deadline = _deadline.get()
    if deadline is not None and time.perf_counter() > deadline:
        raise _OutOfTime


@contextmanager
def cancelled_by(event: threading.Event | None) -> Iterator[None]:
    """Let another thread stop this block, by setting the event."""
    token = _cancel.set(event)
    try:
        yield
    finally:
        _cancel.reset(token)


@contextmanager
def for_at_most(seconds: float) -> Iterator[None]:
    """End this block quietly at the first `pause_point()` after so many seconds."""
    # We never use `time.monotonic`, because on Windows it ticks only every 16 ms.
    token = _deadline.set(time.perf_counter() + seconds)
    try:
        yield
    except _OutOfTime:
        pass
    finally:
        _deadline.reset(token)


def off_the_clock(advance: Callable[[int], int], limit: int) -> int:
    """Call `advance(limit)`, and let it run to its end even within `for_at_most`."""
    token = _deadline.set(None)
    try:
        return advance(limit)
    finally:
        _deadline.reset(token)


def _on_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()
