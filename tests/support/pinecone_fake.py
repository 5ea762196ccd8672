"""Pinecone's REST API, with its limits and with writes that take a moment to show."""

import json
import re
import time
from collections import deque
from functools import partial
from itertools import islice

import numpy as np
from support.store_servers import KEY, Service

PAGE_BYTES = 4_000_000


class Refusal(Exception):
    pass


def require(condition, message):
    if not condition:
        raise Refusal(message)


def error(status, message):
    return status, {"error": {"code": "INVALID_ARGUMENT", "message": message}, "status": status}


def compile_filter(where):
    ((key, test),) = where.items()
    if key == "$and":
        require(test, "$and needs a condition")
        parts = [compile_filter(part) for part in test]
        return lambda metadata: all(part(metadata) for part in parts)
    ((operator, operand),) = test.items()
    if operator in ("$gte", "$lte"):
        compare = float(operand).__le__ if operator == "$gte" else float(operand).__ge__
        return lambda metadata: key in metadata and compare(metadata[key])
    require(operator in ("$in", "$nin") and 0 < len(operand) <= 10_000, f"bad {operator}")
    members, wanted = set(operand), operator == "$nin"
    return lambda metadata: members.isdisjoint(v if isinstance(v := metadata.get(key), list) else [v]) == wanted


class Namespace:
    def __init__(self):
        self.vectors, self.pending, self.committed, self.shown = {}, deque(), 0, 0

    def write(self, changes, delay):
        self.committed += 1
        self.pending.append((time.monotonic() + delay, changes))
        return {"x-pinecone-request-lsn": self.committed}

    def catch_up(self):
        while self.pending and self.pending[0][0] <= time.monotonic():
            self.shown += 1
            for id, vector in self.pending.popleft()[1].items():
                self.vectors.pop(id, None)
                self.vectors.update({id: vector} if vector else {})

    def matching(self, where):
        test = compile_filter(where) if where else lambda metadata: True
        return (vector for vector in self.vectors.values() if test(vector["metadata"]))


class FakePinecone(Service):
    def __init__(self, delay=0.005):
        self.delay, self._indexes = delay, {}
        super().__init__()

    def answer(self, method, path, query, body, headers):
        if headers.get("api-key") != KEY:
            return error(401, "Invalid API Key")
        name = path.removeprefix("/indexes").removeprefix("/")
        if method == "POST":
            asked = json.loads(body)
            if asked["name"] in self._indexes:
                return error(409, "Resource already exists")
            if not re.fullmatch(r"[a-z0-9-]{1,45}", asked["name"]):
                return error(400, "Bad index name")
            size = asked["schema"]["fields"]["_values"]["dimension"]
            host = self.listen(partial(self._data, size, {}))
            status = {"ready": True, "state": "Ready"}
            deployment = {"deployment_type": "managed", "cloud": "aws", "region": "us-east-1"}
            made = {"host": host, "status": status, "deletion_protection": "disabled", "deployment": deployment}
            self._indexes[asked["name"]] = made | asked
            return 201, self._indexes[asked["name"]]
        if not name:
            return 200, {"indexes": list(self._indexes.values())}
        if name not in self._indexes:
            return error(404, f"Resource {name} not found")
        return 200, self._indexes.pop(name) if method == "DELETE" else self._indexes[name]

    def _data(self, size, namespaces, method, path, query, body, headers):
        if headers.get("api-key") != KEY:
            return error(401, "Invalid API Key")
        asked = json.loads(body or "{}")
        name = asked.get("namespace") or query.get("namespace", [""])[0]
        if path == "/namespaces":
            return 200, {"namespaces": [{"name": name} for name in namespaces]}
        if path == "/vectors/delete" and name not in namespaces:
            return error(404, "Namespace not found")
        space = (
            namespaces.setdefault(name, Namespace()) if path == "/vectors/upsert" else namespaces.get(name, Namespace())
        )
        space.catch_up()
        try:
            require(len(body) <= 2 * 2**20, "Request size exceeds 2 MB")
            match path:
                case "/vectors/upsert":
                    require(0 < len(asked["vectors"]) <= 1000, "1 to 1000 records an upsert")
                    changes = {vector["id"]: checked(vector, size) for vector in asked["vectors"]}
                    return 200, {"upsertedCount": len(changes)}, space.write(changes, self.delay)
                case "/vectors/delete":
                    require(len(asked["ids"]) <= 1000, "1000 ids a deletion")
                    return 200, {}, space.write(dict.fromkeys(asked["ids"]), self.delay)
                case "/vectors/fetch":
                    require(sum(len(id) + 5 for id in query["ids"]) < 8000, "URL too long")
                    return 200, {"vectors": {id: space.vectors[id] for id in query["ids"] if id in space.vectors}}
                case "/vectors/fetch_by_metadata":
                    return 200, page(space, asked)
                case "/query":
                    return 200, {"matches": nearest(space, asked, size)}, {"x-pinecone-max-indexed-lsn": space.shown}
        except Refusal as refusal:
            return error(400, str(refusal))
        return error(404, path)


def checked(vector, size):
    metadata = vector.get("metadata", {})
    require(vector["id"].isascii() and len(vector["id"]) <= 512, "Ids are ASCII, up to 512")
    require(len(vector["values"]) == size and any(vector["values"]), "Wrong size, or all zeros")
    require(len(json.dumps(metadata, ensure_ascii=False).encode()) <= 40_960, "Metadata exceeds 40 KB")
    for value in metadata.values():
        is_list = isinstance(value, list) and all(isinstance(member, str) for member in value)
        require(is_list or isinstance(value, str | int | float), "Metadata is flat, with no nulls")
    return vector | {"metadata": {key: float(v) if type(v) is int else v for key, v in metadata.items()}}


def page(space, asked):
    start, held, vectors = int(asked.get("paginationToken", 0)), 0, {}
    for vector in islice(space.matching(asked["filter"]), start, None):
        held += 500 + len(vector["metadata"].get("body", ""))
        if len(vectors) == asked.get("limit", 100) or held > PAGE_BYTES:
            return {"vectors": vectors, "pagination": {"next": str(start + len(vectors))}}
        vectors[vector["id"]] = vector
    return {"vectors": vectors}


def nearest(space, asked, size):
    require(len(asked["vector"]) == size and any(asked["vector"]), "Wrong size, or all zeros")
    passing = list(space.matching(asked.get("filter")))
    matrix = np.array([vector["values"] for vector in passing]).reshape(len(passing), size)
    scores = matrix @ asked["vector"] / np.linalg.norm(matrix, axis=1) / np.linalg.norm(asked["vector"])
    shown = ["id", *["values"] * asked["includeValues"], *["metadata"] * asked["includeMetadata"]]
    return [
        {"score": scores[n], **{key: passing[n][key] for key in shown}} for n in np.argsort(-scores)[: asked["topK"]]
    ]
