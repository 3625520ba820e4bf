"""Writing several files, so that one that fails does not cost the others."""

from collections.abc import Callable, Iterable

from gridarium.core.errors import FileError, GridariumError


def do_each(jobs: Iterable[Callable[[], None]], after: BaseException | None = None) -> None:
    """Do every job, and then raise one error that tells of all those that failed.

    If the jobs follow an error, give it as `after`, so that theirs does not hide it.
    """
    failures: list[GridariumError] = []
    for job in jobs:
        try:
            job()
        except GridariumError as error:
            failures.append(error)
    if failures and isinstance(after, GridariumError):
        failures.insert(0, after)
    if len(failures) == 1:
        raise failures[0]
    if failures:
        raise FileError("; and ".join(map(str, failures)))
