"""The program's start and end: how its process is set up, and what its exit code is."""

import gc
import os
import signal
import sys
from collections.abc import Sequence

from gridarium.cli import console
from gridarium.core import interrupts
from gridarium.core.errors import GridariumError, NoResultError

_NO_RESULT = 1
_BAD_INPUT = 2
_KILLED_BY_SIGNAL = 128  # As in a shell, the signal's number is added to this.
_MOST_DIGITS = 20_000  # Python refuses to print a population of more than 4,300 unless told.


def exit_code(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit code. Typer turns Ctrl-C into 130."""
    # These are imported here so that `main` has set up the process first.
    import typer

    from gridarium.cli.commands import application
    from gridarium.cli.world_files import is_world_file

    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        with console.library_notes():
            app = application(arguments[0] if arguments else None, arguments[1:])
            return int(app(arguments, prog_name="gridarium", standalone_mode=False) or 0)
    except typer.TyperException as error:
        context = getattr(error, "ctx", None)
        command = context.command_path if context else "gridarium"
        console.say(f"error: {error.format_message().rstrip('.')}; see '{command} --help'")
    except NoResultError as error:
        console.say(error)
        return _NO_RESULT
    except KeyboardInterrupt:  # It came while a user's file was being run.
        return _KILLED_BY_SIGNAL + signal.SIGINT
    except MemoryError:
        console.say("error: this computer has too little memory for that; try a smaller size")
    except Exception as error:
        if any(map(is_world_file, arguments)):
            from gridarium.cli import faults

            faults.report(error)
        elif isinstance(error, GridariumError):
            console.say(f"error: {error}")
        else:
            raise
    return _BAD_INPUT


def main() -> None:
    """Be the `gridarium` program: set up this process for one command, run it, and exit."""
    # Nothing here does linear algebra, and NumPy starts sooner without a pool of threads for it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Pydantic would otherwise search every installed package for plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    # Importing makes a great many objects that live to the end. Searching them for garbage,
    # again and again and once more on the way out, takes a quarter of a short run.
    gc.set_threshold(200_000)
    sys.set_int_max_str_digits(_MOST_DIGITS)
    console.print_any_text()
    received = _stop_gently_on("SIGTERM", "SIGHUP")
    code = exit_code()
    gc.freeze()
    sys.exit((_KILLED_BY_SIGNAL + received[0]) if received else code)


def _stop_gently_on(*names: str) -> list[int]:
    """Treat these signals as Ctrl-C, and note them in the list that is returned."""
    received: list[int] = []

    def stop(number: int, _: object) -> None:
        received.append(number)
        if len(received) == 1:  # `timeout` and a closing terminal each send theirs twice.
            interrupts.interrupt()

    for name in names:
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, stop)
    return received
