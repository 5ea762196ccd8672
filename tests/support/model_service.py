"""A loopback stand-in for the Cohere, OpenAI and Ollama APIs, which enforces their documented limits."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from zlib import crc32

KEY = "k3y-for-the-stand-in"


def vector(text, size=256):
    counts = [0.01] * size
    for word in re.findall(r"\w+", text.lower()):
        counts[crc32(word.encode()) % size] += 1
    return counts


class ModelService(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.keys = []
        self.scripted = []
        """Answers to give first, as (status, body)."""
        self.longest = 8192
        self.reply = ""
        """What the chat model says."""
        self.stalled = None
        """An event that each request waits for."""

    def answer(self, path, body):
        if self.scripted:
            return self.scripted.pop(0)
        texts = body.get("texts") or body.get("input") or []
        if any(len(text.encode()) > self.longest for text in texts):
            return refusal("the input length exceeds the context length")
        match path:
            case "/v2/embed":
                if len(texts) > 96 or body.get("input_type") not in ("search_query", "search_document"):
                    return refusal("invalid request")
                vectors = [vector(text, body.get("output_dimension", 256)) for text in texts]
                return 200, {"id": "1", "embeddings": {"float": vectors}, "texts": texts}
            case "/v2/rerank":
                asked = set(re.findall(r"\w+", body["query"].lower()))
                shares = [
                    len(asked & set(re.findall(r"\w+", text.lower()))) / max(len(asked), 1)
                    for text in body["documents"]
                ]
                results = [{"index": n, "relevance_score": share} for n, share in enumerate(shares)]
                return 200, {"results": sorted(results, key=lambda each: -each["relevance_score"])}
            case "/v1/embeddings":
                if len(texts) > 2048 or not all(texts) or sum(len(text.encode()) for text in texts) > 300_000:
                    return refusal("invalid request")
                size = body.get("dimensions", 256)
                data = [{"index": n, "embedding": vector(text, size)} for n, text in enumerate(texts)]
                return 200, {"object": "list", "data": data[::-1], "model": body["model"]}
            case "/api/embed":
                return 200, {"embeddings": [vector(text) for text in texts]}
            case "/api/chat":
                return 200, {"message": {"role": "assistant", "content": self.reply}}
        return 404, {}


def refusal(message, status=400):
    return status, {"message": message, "error": message}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append(body)
        self.server.keys.append(self.headers.get("authorization"))
        if self.server.stalled:
            self.server.stalled.wait(10)
            return
        status, answer = self.server.answer(self.path, body)
        payload = json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(payload)))
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        self.wfile.write(payload)

    def log_message(self, *arguments):
        pass


@contextmanager
def model_service():
    with ModelService() as server:
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
