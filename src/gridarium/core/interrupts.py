"""Ctrl-C that arrives between steps, never in the middle of one.

Inside `with Held():` the first Ctrl-C is only noted. It is raised at the next `checkpoint()`, or
when the block ends, so the world is whole and can still be saved. A second one is raised at once.
"""

# The C half of `signal`. The wrapper's enum look-ups take 30 microseconds, five small steps' worth.
import _signal as signal  # type: ignore[import-not-found]
import threading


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


def interrupt(*_: object) -> None:
    """A signal handler that acts as Ctrl-C does."""
    if Held._pending or not Held._active:
        raise KeyboardInterrupt
    Held._pending = True


def _on_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()
