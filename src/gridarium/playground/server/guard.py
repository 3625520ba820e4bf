"""The check on every request, which keeps out other websites and whoever lacks a class's link.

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
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

_LOOPBACK_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]{1,5})?")
_RESPONSE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",  # After an upgrade, the old scripts must not meet the new server.
}
_REFUSAL = "The playground answers only its own page, opened by the whole link that it printed."


class Guard:
    """Middleware that refuses a request, or passes it on and adds our headers to the response."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app = app
        self._token = token
        # Cookies do not tell ports apart, so each server on a computer needs a name of its own.
        self._cookie_name = f"gridarium-{secrets.token_hex(4)}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._add_headers(MutableHeaders(scope=message))
            await send(message)

        if scope["type"] == "lifespan" or self._admits(HTTPConnection(scope)):
            await self._app(scope, receive, send_with_headers)
        elif scope["type"] == "websocket":
            await WebSocketClose(WS_1008_POLICY_VIOLATION)(scope, receive, send)
        else:
            await PlainTextResponse(_REFUSAL, status_code=403)(scope, receive, send)

    def _add_headers(self, headers: MutableHeaders) -> None:
        headers.update(_RESPONSE_HEADERS)
        if self._token:
            cookie = f"{self._cookie_name}={self._token}"
            headers["Set-Cookie"] = f"{cookie}; HttpOnly; SameSite=Lax; Path=/"

    def _admits(self, request: HTTPConnection) -> bool:
        host = request.headers.get("host", "").lower()
        if not _is_from_our_own_page(request, host):
            return False
        if self._token is None:
            return bool(_LOOPBACK_HOST.fullmatch(host))
        in_link = request.query_params.get("token", "")
        in_cookie = request.cookies.get(self._cookie_name, "")
        return _is_token(in_link, self._token) or _is_token(in_cookie, self._token)


def _is_from_our_own_page(request: HTTPConnection, host: str) -> bool:
    origin = request.headers.get("origin")
    if origin is None:
        # Browsers send an Origin with every websocket, but none when a page is simply opened.
        return bool(request.scope["type"] != "websocket")
    return origin == f"http://{host}"


def _is_token(offered: str, token: str) -> bool:
    """Compare in a way whose timing gives nothing of the token away."""
    return secrets.compare_digest(offered.encode(), token.encode())
