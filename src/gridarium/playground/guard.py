"""Keeps other websites out.

Binding to loopback stops other computers, but any page open in the user's browser can still send
requests here. Such a request names a foreign Origin or, if the page has pointed its own domain at
127.0.0.1, a foreign Host.
"""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]{1,5})?")
_RESPONSE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",  # After an upgrade, the old scripts must not meet the new server.
}


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_RESPONSE_HEADERS)
            await send(message)

        if _is_ours(scope):
            await self._app(scope, receive, send_with_headers)
        elif scope["type"] == "websocket":
            await WebSocketClose(code=1008)(scope, receive, send)
        else:
            refusal = PlainTextResponse("The playground answers only its own page.", 403)
            await refusal(scope, receive, send)


def _is_ours(scope: Scope) -> bool:
    headers = Headers(scope=scope)
    host = headers.get("host", "").lower()
    # Browsers send an Origin with every websocket, but none when a page is simply opened.
    usual_origin = None if scope["type"] == "websocket" else f"http://{host}"
    return (
        bool(_LOOPBACK.fullmatch(host)) and headers.get("origin", usual_origin) == f"http://{host}"
    )
