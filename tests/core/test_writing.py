"""A write never leaves half a file, and never throws a whole one away."""

import os
import time
from pathlib import Path

import pytest

import gridarium as ga
from gridarium.cli.main import exit_code
from gridarium.core.files.writing import atomic_write
from tests.helpers import Rain, files_here


def test_a_failed_write_leaves_the_earlier_file_whole():
    def write_half():
        with atomic_write(Path("result.csv")) as stream:
            stream.write(b"half")
            raise OSError(28, "No space left on device")

    Path("result.csv").write_text("earlier")
    with pytest.raises(ga.FileError, match="No space left"):
        write_half()
    assert (files_here(), Path("result.csv").read_text()) == (["result.csv"], "earlier")


@pytest.fixture
def _files_named_open_are_open_in_excel(monkeypatch):
    """Windows will not replace a file that another program holds open."""
    replace = Path.replace

    def replace_unless_open(source, target):
        if Path(target).name.startswith("open."):
            raise PermissionError(13, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", replace_unless_open)


@pytest.mark.usefixtures("_files_named_open_are_open_in_excel")
def test_a_result_that_cannot_take_its_place_is_kept_under_another_name(capsys):
    for name in ("open.csv", "open.rle.gz", "open-new.csv"):
        Path(name).write_text("earlier")
    command = "life glider --steps 8 -o open.csv -o free.csv -o open.rle.gz -o free.npz"
    assert exit_code(command.split()) == 2

    errors = capsys.readouterr().err
    assert "open in another program" in errors
    assert "kept beside it, as 'open-new2.csv'" in errors
    assert "kept beside it, as 'open-new.rle.gz'" in errors
    assert Path("open-new2.csv").read_text() == Path("free.csv").read_text()
    assert ga.Life("open-new.rle.gz").rle() == ga.load("free.npz").rle()
    assert Path("open.csv").read_text() == Path("open-new.csv").read_text() == "earlier"


def test_a_part_file_from_elsewhere_is_cleared_away_only_when_it_is_old():
    old, recent = Path(".gridarium-0a1b2c3d4e5f.part"), Path(".gridarium-elsewhere-7-0a1b.part")
    users_own = Path("film.part")
    for path in (old, recent, users_own):
        path.touch()
    a_month_ago = time.time() - 30 * 24 * 3600
    for path in (old, users_own):
        os.utime(path, (a_month_ago, a_month_ago))
    Rain().save("rain.npy")
    assert files_here() == [recent.name, users_own.name, "rain.npy"]
