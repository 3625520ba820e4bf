"""Ctrl-C that arrives between steps, never in the middle of one.

Inside `with Held():` the first Ctrl-C is only noted. It is raised at the next `checkpoint()`, or
when the block ends, so the world is whole and can still be saved. A second one is raised at once.

A caller that must stay responsive can also give a run only so long, with `for_at_most`, or stop
it from another thread, with `cancelled_by`.
"""

# The C half of `signal`. The wrapper's enum look-ups take 30 microseconds, five small steps' worth.
import _signal as signal  # type: ignore[import-not-found]
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_deadline: ContextVar[float | None] = ContextVar("deadline", default=None)
_cancel: ContextVar[threading.Event | None] = ContextVar("cancel", default=None)


class Cancelled(BaseException):
    """Like Ctrl-C, but from another thread."""


class _OutOfTime(BaseException):
    pass


class Held:
    """Holds Ctrl-C back. Blocks may nest, and a program's own handler is left alone."""

    _active = False
    _pending = False

    def __enter__(self) -> None:
        self._outermost = not Held._active and _on_main_thread()
        if self._outermost:
            Held._active = True
            if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
                signal.signal(signal.SIGINT, interrupt)

    def __exit__(self, error_type: object, *_: object) -> None:
        if self._outermost:
            pending, Held._pending, Held._active = Held._pending, False, False
            if signal.getsignal(signal.SIGINT) is interrupt:
                signal.signal(signal.SIGINT, signal.default_int_handler)
            if pending and error_type is None:
                raise KeyboardInterrupt


def checkpoint() -> None:
    """Raise the Ctrl-C that is being held back, if there is one."""
    if Held._pending and _on_main_thread():
        raise KeyboardInterrupt
    if (event := _cancel.get()) and event.is_set():
        raise Cancelled


@contextmanager
def cancelled_by(event: threading.Event | None) -> Iterator[None]:
    token = _cancel.set(event)
    try:
        yield
    finally:
        _cancel.reset(token)


@contextmanager
def for_at_most(seconds: float) -> Iterator[None]:
    """The block ends quietly at the first `pause_point()` after so long."""
    # Here and in the playground, not `time.monotonic`, which on Windows ticks every 16 ms.
    token = _deadline.set(time.perf_counter() + seconds)
    try:
        yield
    except _OutOfTime:
        pass
    finally:
        _deadline.reset(token)


def pause_point() -> None:
    """A `checkpoint()` at which no work is lost: asking for the same again carries on from it."""
    checkpoint()
    if (deadline := _deadline.get()) is not None and time.perf_counter() > deadline:
        raise _OutOfTime


def interrupt(*_: object) -> None:
    """A signal handler that acts as Ctrl-C does."""
    if Held._pending or not Held._active:
        raise KeyboardInterrupt
    Held._pending = True


def _on_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()
