"""A relay on loopback between a page and a playground, which can delay or cut the link."""

import asyncio
import socket
import threading
import time
from contextlib import suppress
from urllib.parse import urlsplit


class Relay:
    """`url` leads to the playground at `target`. Set `delay` to the seconds that each way takes."""

    def __init__(self, target, port):
        listener = socket.create_server(("127.0.0.1", port))
        self.port = listener.getsockname()[1]
        self.delay = 0
        self.target = target
        """It can be changed, to stand for a playground that was started again at one address."""
        self._is_cut = False
        self.lost = b""
        self._losing_ways = ()
        self._writers = []
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._server = self._run(asyncio.start_server(self._join, sock=listener))

    @property
    def url(self):
        return urlsplit(self.target)._replace(netloc=f"127.0.0.1:{self.port}").geturl()

    def swallow(self):
        """From now on, lose whatever is sent, without a word to either end."""
        self._losing_ways = ("up", "down")

    def lose_replies(self):
        """From now on, lose whatever the server sends."""
        self._losing_ways = ("down",)

    def cut(self):
        """Close every connection, with whatever is on its way, and any new one at once."""
        self._is_cut = True
        self._run(self._close_connections())

    def mend(self):
        self._is_cut = False
        self._losing_ways = ()

    def stop(self):
        self.cut()
        self._run(self._stop_serving())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    async def _close_connections(self):
        while self._writers:
            self._writers.pop().transport.abort()

    async def _stop_serving(self):
        self._server.close()
        await asyncio.gather(*(asyncio.all_tasks() - {asyncio.current_task()}))

    async def _join(self, from_page, to_page):
        with suppress(OSError):
            if not self._is_cut:
                target = urlsplit(self.target)
                from_server, to_server = await asyncio.open_connection(target.hostname, target.port)
                self._writers += [to_page, to_server]
                if self._is_cut:
                    await self._close_connections()
                await asyncio.gather(
                    self._carry(from_page, to_server, "up"),
                    self._carry(from_server, to_page, "down"),
                )
        to_page.close()

    async def _carry(self, reader, writer, way):
        on_the_way = asyncio.Queue()
        delivering = asyncio.create_task(_deliver(on_the_way, writer))
        with suppress(OSError):
            while piece := await reader.read(2**16):
                if way in self._losing_ways:
                    self.lost += piece
                else:
                    on_the_way.put_nowait((time.monotonic() + self.delay, piece))
        on_the_way.put_nowait(None)
        await delivering


async def _deliver(on_the_way, writer):
    while item := await on_the_way.get():
        due, piece = item
        await asyncio.sleep(due - time.monotonic())
        if not writer.is_closing():
            writer.write(piece)
    writer.close()
