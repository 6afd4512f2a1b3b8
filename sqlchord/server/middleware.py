"""What is done around every request: limits before it, and a log record after."""

import ipaddress
import logging
import re
import time

from fastapi import Request
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sqlchord.server.errors import problem
from sqlchord.server.shapes import MAX_BODY_BYTES

HEADERS = {
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    # The browser itself then keeps the OpenAPI page from loading anything from elsewhere.
    "Content-Security-Policy": "default-src 'self' 'unsafe-inline' data:; frame-ancestors 'none'",
}
PARAMETERS = {"wait", "after", "limit"}
PROBES = ("/healthz", "/readyz", "/metrics")
TOO_LARGE = f"The body is over the limit of {MAX_BODY_BYTES:,} bytes. Send smaller batches."

logger = logging.getLogger("sqlchord")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Limits:
    def __init__(self, app: ASGIApp, local_only: bool) -> None:
        self._app = app
        self._local_only = local_only

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        size = 0

        # A body sent in chunks declares no length.
        async def receive_within_limit() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size > MAX_BODY_BYTES:
                raise HTTPException(413, TOO_LARGE)
            return message

        refusal = self._refusal(Request(scope)) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive_within_limit, send)

    def _refusal(self, request: Request) -> ASGIApp | None:
        # A web page can reach loopback through a name of its own.
        host = re.sub(r":\d+$", "", request.headers.get("host", "")).strip("[]")
        if self._local_only and not is_loopback(host):
            return problem(403, "With no API keys, only localhost is served. Call it by that name.")
        if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
            return problem(413, TOO_LARGE)
        # A `role` or `as_of` that went unnoticed here would give another answer than was meant.
        if request.scope["path"].startswith("/v1/") and request.query_params.keys() - PARAMETERS:
            return problem(422, "The query takes wait, after and limit. Put the rest in the body.")
        return None


class Logged:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.monotonic()
        # Routes add the key's name, and the id of the question or batch.
        fields = scope["log_fields"] = {}

        async def send_and_log(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
                fields.update(code=message["status"], seconds=round(time.monotonic() - started, 3))
                # The route's pattern: a path or a query may hold anything, a key included.
                path = getattr(scope.get("route"), "path", "-")
                level = logging.DEBUG if path in PROBES else logging.INFO
                logger.log(level, "%s %s", scope["method"], path, extra=fields)
            await send(message)

        await self._app(scope, receive, send_and_log)
