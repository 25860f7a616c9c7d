"""Middleware that checks the host and the scheme, and adds security headers to every answer."""

from collections.abc import Collection

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from arena.system.hosts import host_in, is_loopback

_HEADERS = {
    # Inline styles carry the figures of bars and heat maps. No other origin is ever asked.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; "
    "style-src 'self' 'unsafe-inline'; img-src data:; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_OTHER_HOST = (
    "this contest does not answer to that name; its organiser can add it to the allowed hosts"
)
_PLAIN_HTTP = "this contest is not served over plain http, where a token could be read; use https"


class Guard:
    """It answers only to these `names` and localhost. With None, any Host header will do."""

    def __init__(
        self, app: ASGIApp, names: Collection[str] | None, drained_bytes: int, allow_http: bool
    ) -> None:
        self._app = app
        self._names = None if names is None else set(map(host_in, names))
        self._drained_bytes = drained_bytes
        self._allow_http = allow_http

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        asked = Headers(scope=scope)
        # The rest of a refused body is read and dropped, so that its sender hears the answer.
        is_endless = "transfer-encoding" in asked
        is_endless |= int(asked.get("content-length", 0)) > self._drained_bytes

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                if is_endless:
                    headers["Connection"] = "close"
            await send(message)

        await (self._refusal(asked) or self._app)(scope, receive, send_with_headers)

    def _refusal(self, asked: Headers) -> JSONResponse | None:
        if is_loopback(host := host_in(asked.get("host", ""))):
            return None
        # Otherwise a page elsewhere could point its own name at 127.0.0.1, and read the answers.
        if self._names is not None and host not in self._names:
            return JSONResponse({"error": _OTHER_HOST}, 421)
        # Only the proxy and the browser know whether the way to the proxy was encrypted.
        schemes = (asked.get("x-forwarded-proto", ""), asked.get("origin", "").partition(":")[0])
        if "http" in schemes and not self._allow_http:
            return JSONResponse({"error": _PLAIN_HTTP}, 403)
        return None
