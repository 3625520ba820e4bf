"""Talking to the server as the page does, without a browser."""

import json
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

from websockets.sync.client import connect


def status(url, path="/", **headers):
    connection = HTTPConnection(urlsplit(url).netloc, timeout=30)
    connection.request("GET", path, headers=headers)
    with connection.getresponse() as response:
        connection.close()
        return response.status


def open_socket(url, origin, **query):
    _, place, _, token, _ = urlsplit(url)
    address = f"ws://{place}/socket?{token}&{urlencode(query)}"
    return connect(address, origin=origin, proxy=None, max_size=None)


class Talk:
    """Called with a command, it sends that and returns the next state or problem."""

    def __init__(self, connection):
        self.connection = connection
        self.visit = self.wait_for("hello")["visit"]

    def __call__(self, command):
        self.connection.send(command if isinstance(command, str | bytes) else json.dumps(command))
        return self.wait_for("state", "problem")

    def wait_for(self, *kinds):
        while True:
            reply = self.connection.recv(120)
            if isinstance(reply, str) and json.loads(reply)["type"] in kinds:
                return json.loads(reply)


@contextmanager
def talking_to(url, first="life", **query):
    with open_socket(url, f"http://{urlsplit(url).netloc}", **query) as connection:
        talk = Talk(connection)
        assert talk({"type": "show", "name": first})["world"] == first
        yield talk
