"""The checks that stand before every route: Host, Origin, the key, its space, and the body's size."""

import re
from typing import Annotated

from attrs import frozen
from fastapi import Depends, HTTPException, Request
from starlette.datastructures import Headers, MutableHeaders, QueryParams
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from stillroom import InputError, Stillroom
from stillroom_server.access import ANY, Access, Key
from stillroom_server.failures import failure

_PUBLIC = re.compile(r"/(health|docs|openapi\.json|openapi\.yaml|static/.*|static-offline-docs/.*)?")
"""These hold no memory. A browser cannot send a key for a page, so the page loads and then asks for one."""
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::\d{1,5})?")
_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
_DOCS_POLICY = f"{_POLICY}; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'"


@frozen
class Caller:
    key: Key
    room: Stillroom
    """Sees only the request's space, under the key's ceiling."""

    def within(self, space: str | None) -> Stillroom:
        """Return a handle on a space that the key opens; None stands for the request's own."""
        if space is not None and not self.key.opens(space):
            raise HTTPException(403, f"The key {self.key.name!r} does not open that space.")
        return self.room.within(space, max_sensitivity=self.key.max_sensitivity)


@frozen
class Guard:
    """ASGI middleware. It leaves the `Caller` in the scope, for REST and MCP alike."""

    app: ASGIApp
    room: Stillroom
    access: Access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        if scope["type"] != "http":
            return await send({"type": "websocket.close"})
        send = _hardened(send, _DOCS_POLICY if scope["path"] == "/docs" else _POLICY)
        headers = Headers(scope=scope)
        try:
            self._check_site(headers)
            if not _PUBLIC.fullmatch(scope["path"]):
                scope["caller"] = self._caller(headers, QueryParams(scope["query_string"]).getlist("space"))
                receive = _replaying(await self._body(Request(scope, receive)), receive)
        except HTTPException as refusal:
            return await failure(refusal.status_code, refusal.detail, refusal.headers)(scope, receive, send)
        except ClientDisconnect:
            return None
        if scope["path"].startswith("/v1/"):
            # Distill reads any body as JSON, so its clients need not say so. The Origin check keeps forms out.
            MutableHeaders(scope=scope)["content-type"] = "application/json"
        return await self.app(scope, receive, send)

    def _check_site(self, headers: Headers) -> None:
        host = headers.get("host", "").lower()
        if not (parts := _HOST.fullmatch(host)) or not self.access.answers_to(parts[1] or parts[2]):
            raise HTTPException(403, "The server does not answer to this Host. Name it with --allow-host.")
        if "origin" in headers and headers["origin"].lower() not in (f"http://{host}", f"https://{host}"):
            raise HTTPException(403, "The Origin is another site. Only the server's own pages may call it.")

    def _caller(self, headers: Headers, spaces: list[str]) -> Caller:
        key = self.access.identify(headers.get("authorization", ""))
        if key is None:
            raise HTTPException(401, "Send a valid key, as Authorization: Bearer KEY.", {"WWW-Authenticate": "Bearer"})
        if len(spaces) > 1:
            raise HTTPException(422, "A request names one space.")
        own = self.room.space if key.spaces[0] == ANY else key.spaces[0]
        try:
            return Caller(key, Caller(key, self.room).within(spaces[0] if spaces else own))
        except InputError as error:
            raise HTTPException(422, str(error)) from None

    async def _body(self, request: Request) -> bytes:
        limit = self.access.max_body
        too_large = HTTPException(413, f"The body is over the limit of {limit:,} bytes. Send it in parts.")
        if int(request.headers.get("content-length", 0)) > limit:
            raise too_large
        body = bytearray()
        async for part in request.stream():
            body += part
            if len(body) > limit:
                raise too_large
        return bytes(body)


def _replaying(body: bytes, receive: Receive) -> Receive:
    waiting: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return waiting.pop() if waiting else await receive()

    return replay


def _hardened(send: Send, policy: str) -> Send:
    added = (
        (b"content-security-policy", policy.encode()),
        (b"x-content-type-options", b"nosniff"),
        (b"referrer-policy", b"same-origin"),
        (b"cache-control", b"no-store"),
    )

    async def send_with_headers(message: Message) -> None:
        if message["type"] == "http.response.start":
            message["headers"] = [*message.get("headers", ()), *added]
        await send(message)

    return send_with_headers


async def _identified(request: Request) -> Caller:
    caller: Caller = request.scope["caller"]
    return caller


async def _reader(request: Request) -> Stillroom:
    return (await _identified(request)).room


async def _writer(request: Request) -> Stillroom:
    return writable(await _identified(request))


def writable(caller: Caller) -> Stillroom:
    if caller.key.access != "write":
        raise HTTPException(403, f'The key {caller.key.name!r} can only read. Use one with access = "write".')
    return caller.room


Identified = Annotated[Caller, Depends(_identified)]
Reader = Annotated[Stillroom, Depends(_reader)]
Writer = Annotated[Stillroom, Depends(_writer)]
