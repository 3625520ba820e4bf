"""The web application: the page's files, and a websocket for each open page."""

import asyncio
import json
from contextlib import suppress
from functools import partial
from pathlib import Path

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket, WebSocketDisconnect

from gridarium import catalog
from gridarium.core.errors import GridariumError
from gridarium.playground.guard import Guard
from gridarium.playground.protocol import Command, for_javascript, read_command
from gridarium.playground.visit import Reply, Visit, Worlds, problem

_WAITING_COMMANDS = 256
_SECONDS_UNTIL_BUSY = 0.4


def create_app(worlds: Worlds, first: str) -> Starlette:
    """`first` is the tab that the page opens on."""
    panels = catalog.panel_files()

    async def serve_page(socket: WebSocket) -> None:
        await socket.accept()
        commands: asyncio.Queue[Command] = asyncio.Queue(_WAITING_COMMANDS)
        hello = {"type": "hello", "worlds": list(worlds), "first": first, "panels": list(panels)}
        try:
            await _send(socket, hello)
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(_listen(socket, commands))
                tasks.create_task(_work(socket, commands, Visit(worlds)))
        except* WebSocketDisconnect:
            pass

    files = StaticFiles(directory=Path(__file__).with_name("static"), html=True)
    routes = [
        WebSocketRoute("/socket", serve_page),
        *(
            Route(f"/panels/{name}.js", partial(_serve_script, file))
            for name, file in panels.items()
        ),
        Mount("/", files),
    ]
    return Starlette(routes=routes, middleware=[Middleware(Guard)])


async def _serve_script(file: Path, request: Request) -> FileResponse:
    return FileResponse(file)


async def _listen(socket: WebSocket, commands: asyncio.Queue[Command]) -> None:
    while (message := await socket.receive())["type"] == "websocket.receive":
        try:
            await commands.put(read_command(message.get("text") or message.get("bytes") or ""))
        except GridariumError as error:
            await _send(socket, problem(error))
    raise WebSocketDisconnect


async def _work(socket: WebSocket, commands: asyncio.Queue[Command], visit: Visit) -> None:
    """The visit runs on another thread, a turn at a time, so that the server stays responsive."""
    while True:
        batch = []
        with suppress(TimeoutError):
            async with asyncio.timeout(visit.seconds_until_due()):
                batch.append(await commands.get())
        batch += [commands.get_nowait() for _ in range(commands.qsize())]

        turn = asyncio.ensure_future(asyncio.to_thread(visit.turn, batch))
        _, slow = await asyncio.wait([turn], timeout=_SECONDS_UNTIL_BUSY)
        if slow:
            await _send(socket, {"type": "busy", "busy": True})
        for reply in await turn:
            await _send(socket, reply)
        if slow:
            await _send(socket, {"type": "busy", "busy": False})


async def _send(socket: WebSocket, reply: Reply) -> None:
    try:
        if isinstance(reply, bytes):
            await socket.send_bytes(reply)
        else:
            await socket.send_text(json.dumps(for_javascript(reply)))
    except RuntimeError:  # How Starlette and uvicorn report that the page has just gone.
        raise WebSocketDisconnect from None
