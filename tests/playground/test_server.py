import json
import os
import re
import signal
import socket
import subprocess
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

import gridarium as ga
from gridarium.playground.launch import Playground
from tests.helpers import COMMAND


def status(url, path="/", **headers):
    connection = HTTPConnection(urlsplit(url).netloc, timeout=30)
    connection.request("GET", path, headers=headers)
    with connection.getresponse() as response:
        connection.close()
        return response.status


def open_socket(url, origin):
    return connect(f"ws://{urlsplit(url).netloc}/socket", origin=origin, proxy=None)


@contextmanager
def talking_to(url):
    """Yields a function that sends a command and returns the next state or problem."""
    with open_socket(url, url.rstrip("/")) as connection:

        def ask(command):
            connection.send(command if isinstance(command, str | bytes) else json.dumps(command))
            while True:
                reply = connection.recv(60)
                if isinstance(reply, str) and json.loads(reply)["type"] in ("state", "problem"):
                    return json.loads(reply)

        assert ask({"type": "show", "name": "life"})["world"] == "life"
        yield ask


def test_only_its_own_host_and_origin_are_served(serve):
    url = serve()
    port = urlsplit(url).port
    assert urlsplit(url).hostname == "127.0.0.1"
    assert status(url) == status(url, Host=f"localhost:{port}") == 200
    for host in (f"other.test:{port}", f"127.0.0.1.other.test:{port}", ""):
        assert status(url, Host=host) == 403
    for origin in ("http://other.test", "null", "http://127.0.0.1:1"):
        assert status(url, Origin=origin) == 403
    for origin in ("http://other.test", "null", "http://127.0.0.1:1", None):
        with pytest.raises(InvalidStatus, match="403"):
            open_socket(url, origin)


def test_no_file_outside_the_page_is_served(serve):
    url = serve()
    assert status(url, "/main.js") == 200
    assert status(url, "/../server.py") == status(url, "/%2e%2e/server.py") == 404


def test_the_browser_cannot_name_a_file(serve):
    Path("glider").write_text("x = 1, y = 1, rule = B1/S1\no!")
    path = str(Path("glider").resolve())
    with talking_to(serve()) as ask:
        assert "no preset" in ask({"type": "preset", "name": path})["text"]
        assert "no control" in ask({"type": "change", "name": "pattern", "value": path})["text"]
        assert "no action" in ask({"type": "act", "name": "save"})["text"]
        assert ask({"type": "preset", "name": "glider"})["bounds"] == [0, 0, 3, 3]
        assert ask({"type": "restart"})["bounds"] == [0, 0, 3, 3]


def test_bad_messages_are_refused_and_the_visit_goes_on(serve):
    with talking_to(serve()) as ask:
        for command in (
            "{",
            b"\xff",
            {"type": "dance"},
            {"type": "rate", "steps_per_second": 0},
            {"type": "show", "name": "moon"},
            {"type": "change", "name": "size", "value": "999999"},
            {"type": "paint", "tool": "draw", "start": [0, 0], "end": [10**12, 0], "radius": 1},
        ):
            assert ask(command)["type"] == "problem"
        assert ask({"type": "pause"})["running"] is False


def test_two_pages_have_worlds_of_their_own_and_the_callers_is_untouched(serve):
    life = ga.Life(size=30, seed=2**64 - 1)
    url = serve(life)
    with talking_to(url) as one, talking_to(url) as other:
        assert one({"type": "change", "name": "size", "value": "9"})["bounds"] == [0, 0, 9, 9]
        state = other({"type": "step"})
    assert state["bounds"] == [0, 0, 30, 30]
    assert str(2**64 - 1) in [control["value"] for control in state["controls"]]
    assert life.steps == 0


def test_a_port_in_use_is_a_clear_error():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(ga.GridariumError, match=f"port {port}: "):
            Playground(port=port)


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize(
    ("arguments", "side"), [("", 200), ("play --port 0", 200), ("life --size 33 --play", 33)]
)
def test_the_command_opens_a_browser_and_serves_until_ctrl_c(arguments, side):
    environment = os.environ | {"BROWSER": "echo"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COMMAND, *arguments.split()], env=environment, **pipes) as process:
        try:
            url = process.stdout.readline().strip()
            with talking_to(url) as ask:
                assert ask({"type": "step"})["bounds"][2] == side
        finally:
            process.send_signal(signal.SIGINT)
        errors = process.stderr.read()
    assert process.returncode == 130
    assert re.fullmatch(f"(gridarium: .*\n)*.*{re.escape(url)}.*\n(gridarium: .*\n)*", errors)
