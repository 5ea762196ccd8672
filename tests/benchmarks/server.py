"""Load `stillroom serve` on loopback: recalls a second, errors under mixed clients, and resident memory.

Run it alone on the machine: python tests/benchmarks/server.py [--memories N] [--seconds S]
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np

from stillroom import Stillroom

DIMENSIONS = 384
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


class Corpus:
    """Notes of ten made-up words with Zipf's frequencies. A text's vector is the sum of its words' vectors."""

    def __init__(self, size):
        self._random = random = np.random.default_rng(7)
        self._words = ["".join(random.choice(SYLLABLES, 3)) for _ in range(5000)]
        self._vectors = random.standard_normal((len(self._words), DIMENSIONS))
        self._weights = 1 / (np.arange(len(self._words)) + 20)
        self.notes = self.draw(size)

    def draw(self, size):
        return self._random.choice(len(self._words), (size, 10), p=self._weights / self._weights.sum())

    def text(self, note):
        return " ".join(self._words[word] for word in note)

    def vector(self, note):
        return self._vectors[note].sum(axis=0).round(4).tolist()


def load(url, clients, seconds, request):
    """Run clients that each send `request(client, n)` back to back. Return latencies, statuses and the time taken."""

    def client(number):
        answers = []
        with closing(HTTPConnection(urlsplit(url).netloc, timeout=60)) as connection:
            for n in count():
                if (began := time.perf_counter()) > start + seconds:
                    break
                try:
                    connection.request(*request(number, n))
                    reply = connection.getresponse()
                    reply.read()
                    answers.append((time.perf_counter() - began, reply.status))
                except (OSError, HTTPException) as error:
                    answers.append((time.perf_counter() - began, type(error).__name__))
                    connection.close()
        return answers

    start = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        answers = [answer for answers in pool.map(client, range(clients)) for answer in answers]
    return [each for each, _ in answers], Counter(status for _, status in answers), time.perf_counter() - start


def call(url, method, path, body=None):
    with closing(HTTPConnection(urlsplit(url).netloc, timeout=60)) as connection:
        connection.request(method, path, body)
        return connection.getresponse().read().decode()


def metric(url, name):
    return float(re.search(rf"^{name} (\S+)", call(url, "GET", "/metrics"), re.M)[1])


def report(url, title, clients, seconds, request):
    before = metric(url, "process_cpu_seconds_total")
    latencies, statuses, took = load(url, clients, seconds, request)
    cpu = (metric(url, "process_cpu_seconds_total") - before) / len(latencies)
    median, tail = np.percentile(latencies, [50, 99]) * 1e3
    print(
        f"{title}, {clients} clients: {statuses.pop(200, 0) / took:.0f} a second, median {median:.1f} ms, "
        f"p99 {tail:.0f} ms, server CPU {cpu * 1e3:.2f} ms each, errors {dict(statuses) or 0} of {len(latencies)}"
    )


def measure(url, corpus, seconds):
    def post(route, **body):
        return "POST", f"/v1/{route}", json.dumps(body).encode()

    asked = [note[:5] for note in corpus.notes[:2000]]
    recalls = [post("memory/recall", query=corpus.text(q), query_embedding=corpus.vector(q)) for q in asked]
    fresh = corpus.draw(20_000)
    assert json.loads(call(url, *recalls[0]))["memories"][0]["text"] == corpus.text(corpus.notes[0])
    call(url, *post("session/create", session_id="shared", max_tokens=2000))

    def recall(client, n):
        return recalls[(client * 61 + n) % len(recalls)]

    def mixed(client, n):
        """Of ten requests, five recall by vector, and one each recalls by text, stores, pushes, reads and forgets."""
        text = corpus.text(fresh[(client * 601 + n) % len(fresh)])
        others = [
            post("memory/recall", query=text),
            post("memory/store", entries=[{"text": text, "tags": [f"{client}"]}]),
            post("session/push", session_id="shared", entries=[{"role": "user", "content": text}]),
            ("GET", "/v1/session/context?session_id=shared"),
            post("memory/forget", tags=[f"{client}"]),
        ]
        turn = (client + n) % 10
        return others[turn // 2] if turn % 2 else recall(client, n)

    for clients in (1, 4, 32):
        report(url, "Recall with vectors", clients, seconds, recall)
    print(f"Resident before the model loads: {metric(url, 'process_resident_memory_bytes') / 1e6:.0f} MB")
    call(url, *post("memory/recall", query="Load the model"))
    report(url, "Mixed", 32, 2 * seconds, mixed)
    print(f"Resident with the default model: {metric(url, 'process_resident_memory_bytes') / 1e6:.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memories", type=int, default=10_000)
    parser.add_argument("--seconds", type=float, default=8)
    options = parser.parse_args()
    corpus = Corpus(options.memories)
    with tempfile.TemporaryDirectory() as folder:
        (config := Path(folder, "default.toml")).touch()
        with Stillroom(folder, config=config) as room:
            room.remember_many({"text": corpus.text(note), "vector": corpus.vector(note)} for note in corpus.notes)
        command = [sys.executable, "-m", "stillroom_cli", "serve", "--port", "0", "--json"]
        command += ["--folder", folder, "--config", config]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
            try:
                measure(json.loads(server.stdout.readline())["url"], corpus, options.seconds)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
