"""The web application: the page's files, the gallery's pictures, and a websocket for each page."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket, WebSocketDisconnect

from gridarium import catalog
from gridarium.core import limits
from gridarium.core.errors import GridariumError, LimitError
from gridarium.playground.compiling.preparation import Preparation
from gridarium.playground.server.connection import Connection, refuse, send
from gridarium.playground.server.guard import Guard
from gridarium.playground.server.roster import Visitors
from gridarium.playground.setups.menu import WorldMenu
from gridarium.playground.setups.thumbnails import thumbnail
from gridarium.playground.visits.visit import Visit

_STATIC = Path(__file__).parents[1] / "static"
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(worlds: WorldMenu, preparation: Preparation, token: str | None) -> Starlette:
    """With a `token`, it serves whoever has that, as a guest; without, only this computer."""
    # Python asks Windows' registry, which often says text/plain; browsers then refuse a script.
    for extension, kind in _MEDIA_TYPES.items():
        mimetypes.add_type(kind, extension)
    panels = catalog.panel_files()
    visitors = Visitors(partial(Visit, worlds, preparation, is_guest=token is not None))
    workers = ThreadPoolExecutor(limits.PLAYGROUND_VISITORS, "gridarium-visit")
    painter = ThreadPoolExecutor(1, "gridarium-gallery")

    async def serve_page(socket: WebSocket) -> None:
        await socket.accept()
        key, page = (socket.query_params.get(name, "") for name in ("visit", "page"))
        with suppress(WebSocketDisconnect, asyncio.CancelledError):
            try:
                visitor = await visitors.admit(key, page)
            except LimitError as error:
                await refuse(socket, str(error))
                return
            hello = {"type": "hello", "visit": visitor.key, "shown": visitor.visit.shown}
            await send(socket, hello | {"worlds": worlds.names, "panels": list(panels)})
            await Connection(socket, visitor, workers).serve()
        # Older versions of uvicorn leave it open. It is an error if the page has closed it.
        with suppress(RuntimeError, WebSocketDisconnect):
            await socket.close()

    async def serve_thumbnail(request: Request) -> Response:
        name, preset = request.path_params["world"], request.path_params["preset"]

        def draw() -> bytes:
            return thumbnail(worlds.kind(worlds.checked(name)), preset)

        try:
            picture = await asyncio.get_running_loop().run_in_executor(painter, draw)
        except GridariumError as error:
            return PlainTextResponse(str(error), 404)
        return Response(picture, media_type="image/png")

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        sweeper = asyncio.create_task(visitors.forget_the_absent())
        yield
        sweeper.cancel()
        for pool in (workers, painter):
            pool.shutdown(wait=False, cancel_futures=True)

    routes = [
        WebSocketRoute("/socket", serve_page),
        Route("/thumbnails/{world}/{preset}.png", serve_thumbnail),
        *(Route(f"/panels/{name}.js", partial(_serve_file, file)) for name, file in panels.items()),
        Mount("/", StaticFiles(directory=_STATIC, html=True)),
    ]
    return Starlette(routes=routes, middleware=[Middleware(Guard, token)], lifespan=lifespan)


async def _serve_file(file: Path, request: Request) -> FileResponse:
    return FileResponse(file)
