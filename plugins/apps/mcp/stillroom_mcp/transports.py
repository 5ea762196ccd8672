"""Running the server until its client leaves or it is interrupted."""

import os
import socket
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

import anyio
from mcp.server.stdio import stdio_server

from stillroom.errors import InputError
from stillroom_mcp import server

if TYPE_CHECKING:
    from stillroom import Stillroom


def over_stdio(room_for: Callable[[object], "Stillroom"], read_only: bool) -> None:
    async def serve() -> None:
        built = server.build(room_for, read_only=read_only)
        async with stdio_server(stdout=anyio.wrap_file(wire)) as (incoming, outgoing):
            await built.run(incoming, outgoing, built.create_initialization_options())

    # The SDK would give descriptor 1 back on leaving, and what plugins had printed would then be flushed to the client.
    with os.fdopen(os.dup(1), "w", encoding="utf-8", newline="\n") as wire:
        os.dup2(2, 1)
        anyio.run(serve)


def over_http(room_for: Callable[[object], "Stillroom"], read_only: bool, port: int) -> None:
    import uvicorn

    from stillroom_mcp import http

    try:
        listener = socket.create_server((http.LOOPBACK, port))
    except OSError as error:
        raise InputError(f"Cannot listen on port {port}: {error.strerror}. Choose another --port.") from error
    with listener:
        port = listener.getsockname()[1]
        print(f"Serving MCP at http://{http.LOOPBACK}:{port}/mcp", file=sys.stderr, flush=True)
        app = http.loopback_app(room_for, port, read_only=read_only)
        uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
