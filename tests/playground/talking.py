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
    """One page's side of a websocket. Calling it sends a command, and awaits a state or problem."""

    def __init__(self, connection):
        self.connection = connection
        self.visit = self.wait_for("hello")["visit"]

    def __call__(self, command):
        self.send(command)
        return self.wait_for("state", "problem")

    def send(self, command):
        self.connection.send(command if isinstance(command, str | bytes) else json.dumps(command))

    def wait_for(self, *kinds):
        """The next reply of one of these kinds. Of a frame or a file, it is only the header."""
        while True:
            message = self.connection.recv(120)
            if isinstance(message, bytes):
                length = int.from_bytes(message[:4], "little")
                message = message[4 : 4 + length]
            reply = json.loads(message)
            if reply["type"] in kinds:
                return reply


@contextmanager
def talking_to(url, first="life", **query):
    with open_socket(url, f"http://{urlsplit(url).netloc}", **query) as connection:
        talk = Talk(connection)
        assert talk({"type": "show", "name": first})["world"] == first
        yield talk
