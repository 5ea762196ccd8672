"""Real servers on loopback: in a thread, or as the `stillroom serve` command."""

import json
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import httpx
import uvicorn
from support.fakes import HashEmbedder

from stillroom_server.app import create_app


class Client(httpx.Client):
    def ask(self, route, body=None, status=200, **query):
        """POST a body, or GET without one, and return the JSON of a reply with this status."""
        reply = self.request("GET" if body is None else "POST", f"/v1/{route}", json=body, params=query)
        assert reply.status_code == status, reply.text
        return reply.json()

    def remember(self, text, **fields):
        return self.ask("memory/store", {"entries": [{"text": text, **fields}]})["receipts"][0]["id"]

    def recalled(self, query, **fields):
        return [each["text"] for each in self.ask("memory/recall", {"query": query, **fields})["memories"]]


def client(url, key=None):
    headers = {"authorization": f"Bearer {key}"} if key else {}
    return Client(base_url=url, headers=headers, timeout=60, trust_env=False, verify=False)


@contextmanager
def in_thread(folder, config=None, **settings):
    """Yield the URL of a server whose embedder needs no model."""
    app = create_app(folder, config={"embedder": HashEmbedder()} if config is None else config, **settings)
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False, ws="none", lifespan="on"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            while not server.started:
                assert thread.is_alive(), "The server did not start."
                time.sleep(0.01)
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def as_command(*options, log=None):
    """Yield the URL and the process of `stillroom serve` on a free port."""
    command = [sys.executable, "-m", "stillroom_cli", "serve", "--port", "0", "--json", *map(str, options)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log) as process:
        try:
            line = process.stdout.readline()
            assert line, "The server did not start."
            yield json.loads(line)["url"], process
        finally:
            process.terminate()
