"""One websocket: commands in, at a bounded rate, and the visit's turns on another thread."""

import asyncio
import time
from concurrent.futures import Executor
from contextlib import suppress

from starlette.websockets import WebSocket, WebSocketDisconnect

from gridarium.core import limits
from gridarium.core.errors import GridariumError
from gridarium.playground.protocol import Command, Open, Reply, as_json, problem, read_command
from gridarium.playground.server.roster import Visitor

_SECONDS_UNTIL_BUSY = 0.4
_WAITING_COMMANDS = 4096
_WAITING_FILES = 2
_POLICY_VIOLATION = 1008


class Connection:
    def __init__(self, socket: WebSocket, visitor: Visitor, workers: Executor) -> None:
        self._socket, self._visitor, self._workers = socket, visitor, workers
        self._commands: list[Command] = []
        self._has_commands = asyncio.Event()
        self._waiting_bytes = 0

    async def serve(self) -> None:
        visit = self._visitor.visit
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._listen())
                tasks.create_task(self._work())
        except* WebSocketDisconnect:
            pass
        finally:
            visit.cancel.set()

    async def _listen(self) -> None:
        allowance = float(limits.PLAYGROUND_MESSAGES_PER_SECOND)
        while (message := await self._socket.receive())["type"] == "websocket.receive":
            now, most = time.perf_counter(), limits.PLAYGROUND_MESSAGES_PER_SECOND
            allowance = min(most, allowance + most * (now - self._visitor.last_seen)) - 1
            self._visitor.last_seen = now
            if allowance < 0:
                await refuse(self._socket, f"the playground takes {most:,} messages a second")
                break
            try:
                self._enqueue(message.get("text") or message.get("bytes") or "")
            except GridariumError as error:
                await send(self._socket, problem(error))
        raise WebSocketDisconnect

    def _enqueue(self, message: str | bytes) -> None:
        command = read_command(message)
        is_full = (
            len(self._commands) >= _WAITING_COMMANDS
            or self._waiting_bytes + len(message) > _WAITING_FILES * limits.PLAYGROUND_FILE_BYTES
        )
        if command.type == "pause":
            self._visitor.visit.cancel.set()
        elif is_full and command.type != "ack":
            what = "that file" if isinstance(command, Open) else "more"
            raise GridariumError(f"the playground is still busy, and cannot take {what} yet")
        if not (is_full and command in self._commands):
            self._commands.append(command)
        self._waiting_bytes += len(message)
        self._has_commands.set()

    async def _work(self) -> None:
        visit, loop = self._visitor.visit, asyncio.get_running_loop()
        await loop.run_in_executor(self._workers, visit.meet_a_new_page)
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(visit.seconds_until_due()):
                    await self._has_commands.wait()
            commands, self._commands, self._waiting_bytes = self._commands, [], 0
            self._has_commands.clear()

            turn = loop.run_in_executor(self._workers, visit.turn, commands)
            _, slow = await asyncio.wait([turn], timeout=_SECONDS_UNTIL_BUSY)
            if slow:
                await send(self._socket, {"type": "busy", "busy": True})
            for reply in await turn:
                await send(self._socket, reply)
            if slow:
                await send(self._socket, {"type": "busy", "busy": False})


async def send(socket: WebSocket, reply: Reply) -> None:
    try:
        if isinstance(reply, bytes):
            await socket.send_bytes(reply)
        else:
            await socket.send_text(as_json(reply))
    except RuntimeError:  # How Starlette and uvicorn report that the page has just gone.
        raise WebSocketDisconnect from None


async def refuse(socket: WebSocket, reason: str) -> None:
    await socket.close(_POLICY_VIOLATION, reason)
