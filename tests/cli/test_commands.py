import csv
import json
import os
import select
import shlex
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import gridarium as ga
from gridarium import catalog
from gridarium.cli.main import exit_code
from tests.helpers import COMMAND, eventually, files_here, posix_only


@pytest.fixture
def gridarium(capsys):
    """Runs a command in this process, and returns its exit code, output and error output."""
    return lambda line: (exit_code(line.split()), *capsys.readouterr())


@pytest.fixture
def summary(gridarium):
    def run(line):
        code, output, _ = gridarium(f"{line} --json")
        assert code == 0
        return json.loads(output)

    return run


def rows(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


def size_of(path):
    with suppress(FileNotFoundError):
        return path.stat().st_size
    return 0


def test_the_command_gives_what_the_library_does(summary):
    life = ga.Life(size=(50, 40), density=0.3, seed=4, rule="B36/S23", edges="dead")
    life.step(100)
    flags = "--size 50x40 --density .3 --seed 4 --rule highlife --edges dead --steps 1e2"
    assert summary(f"life {flags} --threads 2") == life.summary()


def test_without_json_the_summary_is_readable(gridarium):
    _, output, _ = gridarium("life r-pentomino --seed 12345")
    assert {"step        1,103", "seed        12345", "population  116"} <= set(output.split("\n"))


def test_a_soup_runs_by_default_and_a_file_is_only_converted(summary):
    assert summary("life -o soup.rle")["step"] == 1000
    assert summary("life soup.rle -o soup.npy -o soup.npz")["step"] == 0
    assert summary("resume soup.npz")["population"] == np.load("soup.npy").sum()


@pytest.mark.parametrize("name", catalog.WORLDS)
@pytest.mark.slow
def test_one_run_writes_every_kind_of_file(summary, name):
    kinds = [*catalog.world_class(name).formats, ".gif", ".mp4", ".webm", ".csv"]
    outputs = " ".join(f"-o out{kind}" for kind in kinds)
    result = summary(f"{name} --size 40x30 --steps 10 --every 4 --scale 2 {outputs} --plot c.png")
    sheets = ["out-tiles.png"] if ".tmx" in kinds else []
    assert files_here() == sorted(["c.png", *sheets, *(f"out{kind}" for kind in kinds)])
    assert [row["step"] for row in rows("out.csv")] == ["0", "4", "8", "10"]
    assert all(float(value) == result[key] for key, value in rows("out.csv")[-1].items())
    with Image.open("out.png") as still, Image.open("out.gif") as moving:
        assert (still.size, moving.size, moving.n_frames) == ((80, 60), (80, 60), 4)


@pytest.mark.parametrize("name", catalog.WORLDS)
def test_resuming_in_a_fresh_process_equals_an_unbroken_run(summary, name):
    summary(f"{name} --seed 2 --steps 30 -o half.npz")
    resumed = subprocess.check_output([*COMMAND, "resume", "half.npz", "--steps", "40", "--json"])
    assert json.loads(resumed) == summary(f"{name} --seed 2 --steps 70")


def test_until_settled_reports_the_cycle_or_says_that_it_hit_the_cap(summary, gridarium):
    result = summary("life diehard --size 60 --until-settled")
    assert (result["settled"], result["settled_at"], result["period"]) == (True, 130, 1)
    code, _, errors = gridarium("life diehard --size 60 --until-settled --steps 99")
    assert code == 0
    assert "not settled after 99 steps" in errors


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("life --seed 2 --steps 5000", "not known (add --watch to look)"),
        ("life --seed 2 --steps 5000 --watch", "yes"),
        ("life --seed 2 --steps 4000 --watch", "no"),
        ("life --seed 2 --steps 4000 --until-settled", "no"),
        ("life diehard --steps 200", "not known (add --watch to look)"),
        ("life diehard --steps 200 --watch", "yes"),
        ("life diehard --steps 100 --watch", "no"),
        ("life diehard --steps 100 --until-settled", "no"),
        ("life gosper-gun --steps 1e9 --watch", "not known"),
        ("rabbits --steps 1", "no"),
    ],
)
def test_settled_is_no_only_when_that_is_known(gridarium, summary, line, answer):
    _, output, _ = gridarium(line)
    assert dict(row.split(maxsplit=1) for row in output.splitlines())["settled"] == answer
    assert summary(line)["settled"] is (answer == "yes")


def test_watching_takes_every_step_and_looks_back_from_a_snapshot(summary):
    summary("life --seed 2 --steps 5000 -o soup.npz")
    result = summary("resume soup.npz --steps 1 --watch")
    assert (result["step"], result["settled_at"], result["period"]) == (5001, 4181, 2)


def test_a_run_that_outgrows_a_limit_keeps_what_it_has(gridarium):
    start = "life --size 1000 --edges open --density 0.4 --seed 1 --rule B2/S --max-memory 1"
    code, output, errors = gridarium(f"{start} --steps 9999 -o a.csv -o a.npz --json")
    assert (code, "more than 1 MB" in errors) == (2, True)
    assert 0 < json.loads(output)["step"] == ga.load("a.npz").steps == len(rows("a.csv")) - 1


@pytest.mark.parametrize("name", catalog.WORLDS)
def test_the_built_in_names_can_be_listed(gridarium, name):
    code, output, _ = gridarium(f"{name} --list")
    listed = [line.split()[0] for line in output.splitlines()]
    assert (code, listed) == (0, list(catalog.world_class(name).presets))


def test_a_huge_run_is_quick_even_when_it_is_sampled(summary):
    assert summary("life --seed 2 --steps 2^40 --plot a.png")["settled_at"] == 4181
    assert summary("life glider --size 8 --steps 2^34 --every 2^20 -o a.csv")["period"] == 32


@posix_only
@pytest.mark.parametrize(("redirection", "code"), [("- <&-", 2), ("--steps 1 | true", 0)])
def test_closed_streams_give_no_traceback(redirection, code):
    line = f"{shlex.join(COMMAND)} life {redirection}"
    done = subprocess.run(line, shell=True, capture_output=True, text=True)
    assert done.returncode == code
    assert all(line.startswith("gridarium: ") for line in done.stderr.splitlines())


def test_big_integers_stay_exact(summary):
    assert summary("life glider --size 8 --steps 3^50")["step"] == 3**50


def test_a_pattern_comes_from_standard_input_and_its_warning_goes_to_standard_error():
    done = subprocess.run([*COMMAND, "life", "-", "--json"], input=b"3o$o", capture_output=True)
    assert json.loads(done.stdout)["population"] == 4
    assert b"warning: 'standard input' has no closing '!'" in done.stderr


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("life --density 2", "density '2': must be a number from 0 to 1"),
        ("life --edges moebius", "must be one of wrap, dead, open"),
        ("life --steps many", "like 1000, 1e6 or 2^40"),
        ("life --every 0", "every '0'"),
        ("life --threads 0", "threads '0'"),
        ("life --size 1000000", "the limit is"),
        ("life absent.rle", "no file 'absent.rle'"),
        ("life .", "no file '.'"),
        ("life --step 5", "--steps"),
        ("lief", "life"),
        ("resume", "Missing argument"),
        ("resume absent.npz --size 5", "--size"),
        ("play --port 70000", "port 70000"),
        ("life --play -o a.png", "leave out --output"),
        # These would run for days if they were not checked first.
        ("life --size 4096 --steps 1e7 -o good.csv -o a.jpg", "must end in one of"),
        ("life --size 4096 --steps 1e7 -o nowhere/a.png", "no folder 'nowhere'"),
        ("life --size 4096 --steps 1e7 -o a.png --scale 9", "at most 4"),
        ("life --size 4096 --steps 1e7 -o a.gif", "--every 500"),
        ("life --size 4096 --steps 1e7 --plot a.txt", ".png .svg .pdf"),
        ("life --size 4096 --steps 1e7 --plot a.png -o a.png", "both"),
    ],
)
def test_bad_input_is_one_line_and_exit_code_2(gridarium, line, reason):
    code, output, errors = gridarium(line)
    (error,) = (line for line in errors.splitlines() if "compiling" not in line)
    assert (code, output, files_here()) == (2, "", [])
    assert error.startswith("gridarium: error: ")
    assert reason in error


@pytest.mark.parametrize("command", ["", *catalog.WORLDS])
@pytest.mark.slow
def test_help_imports_neither_numba_nor_numpy(command):
    line = [sys.executable, "-X", "importtime", "-m", "gridarium", *command.split(), "--help"]
    done = subprocess.run(line, capture_output=True, text=True, check=True)
    assert "Usage" in done.stdout
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not {"numba", "numpy"} & imported


@pytest.mark.slow
def test_only_the_first_run_says_that_it_is_compiling():
    environment = os.environ | {"NUMBA_CACHE_DIR": "cache"}
    command = [*COMMAND, "life", "--steps", "0"]
    first, second = (subprocess.run(command, env=environment, capture_output=True) for _ in "12")
    assert first.stderr.count(b"compiling") == 1
    assert (second.returncode, second.stderr) == (0, b"")


@posix_only
@pytest.mark.parametrize(("name", "code"), [("SIGINT", 130), ("SIGTERM", 143)])
@pytest.mark.slow
def test_a_run_that_is_stopped_writes_every_file_as_far_as_it_got(name, code):
    flags = "life --size 512 --steps 1e6 --every 50 --json -o a.csv -o a.gif -o a.npz --plot a.svg"
    with subprocess.Popen([*COMMAND, *flags.split()], stdout=subprocess.PIPE) as process:
        eventually(lambda: any(size_of(path) > 100_000 for path in Path().glob(".*.part")))
        process.send_signal(getattr(signal, name))
        result = json.loads(process.stdout.read())
    assert process.returncode == code
    assert files_here() == ["a.csv", "a.gif", "a.npz", "a.svg"]
    assert 0 < result["step"] == int(rows("a.csv")[-1]["step"]) < 10**6
    with Image.open("a.gif") as image:
        assert image.n_frames == len(rows("a.csv"))
    unbroken = ga.Life(size=512, seed=result["seed"])
    unbroken.step(result["step"])
    assert ga.load("a.npz").summary() == unbroken.summary() == result


@posix_only
def test_a_terminal_shows_a_progress_bar():
    ours, theirs = os.openpty()
    shown = bytearray()

    def bar_is_shown():
        while select.select([ours], [], [], 0)[0]:
            shown.extend(os.read(ours, 4096))
        return b"step " in shown and b"%" in shown

    command = [*COMMAND, "life", "--size", "2048", "--steps", "1e7"]
    environment = os.environ | {"TERM": "xterm", "TTY_INTERACTIVE": "1"}
    with subprocess.Popen(command, stderr=theirs, env=environment) as process:
        try:
            eventually(bar_is_shown)
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 130


@pytest.mark.parametrize(
    ("line", "note"),
    [
        ("life xp2_7 -o still.gif", "only the start is recorded; add --steps"),
        ("life gosper-gun --steps 1e6 -o far.png", "123 cells to a pixel"),
        ("rabbits --fox-youth 3 --steps 1", "fox_youth has no effect until there are foxes"),
    ],
)
def test_a_run_that_may_disappoint_says_why(gridarium, line, note):
    code, _, errors = gridarium(line)
    assert (code, note in errors) == (0, True)


def test_a_warning_that_every_variation_gives_is_printed_once(gridarium):
    Path("row.rle").write_text("x = 3, y = 1\n3o")
    code, output, errors = gridarium("life row.rle --count 3")
    assert (code, len(output.splitlines()), errors.count("no closing '!'")) == (0, 3, 1)


def test_text_that_the_output_cannot_encode_is_escaped():
    Path("\u751f.rle").write_text("3o!")
    command = [*COMMAND, "sweep", "life", "--vary", "pattern=\u751f.rle", "--jobs", "1"]
    output = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert output.splitlines()[1].startswith(rb"\u751f.rle,life,")
