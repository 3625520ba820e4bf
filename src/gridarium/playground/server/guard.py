"""Keeps other websites out, and in a class, whoever lacks the link.

Binding to loopback stops other computers, but any page open in the user's browser can still send
requests here. Such a request names a foreign Origin or, if the page has pointed its own domain at
127.0.0.1, a foreign Host. A class's server may go by any name, so a token takes the place of the
check on the Host: it comes in the link, and from then on in a cookie.
"""

import re
import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]{1,5})?")
_RESPONSE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",  # After an upgrade, the old scripts must not meet the new server.
}
_REFUSAL = "The playground answers only its own page, opened by the whole link that it printed."


class Guard:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token
        self._cookie = f"gridarium-{secrets.token_hex(4)}"  # Cookies do not tell ports apart.

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_RESPONSE_HEADERS)
                if self._token:
                    headers["Set-Cookie"] = (
                        f"{self._cookie}={self._token}; HttpOnly; SameSite=Lax; Path=/"
                    )
            await send(message)

        if scope["type"] == "lifespan" or self._admits(HTTPConnection(scope)):
            await self._app(scope, receive, send_with_headers)
        elif scope["type"] == "websocket":
            await WebSocketClose(code=1008)(scope, receive, send)
        else:
            await PlainTextResponse(_REFUSAL, 403)(scope, receive, send)

    def _admits(self, request: HTTPConnection) -> bool:
        host = request.headers.get("host", "").lower()
        # Browsers send an Origin with every websocket, but none when a page is simply opened.
        usual_origin = None if request.scope["type"] == "websocket" else f"http://{host}"
        if request.headers.get("origin", usual_origin) != f"http://{host}":
            return False
        if self._token is None:
            return bool(_LOOPBACK.fullmatch(host))
        offered = request.query_params.get("token", ""), request.cookies.get(self._cookie, "")
        return any(secrets.compare_digest(each.encode(), self._token.encode()) for each in offered)
