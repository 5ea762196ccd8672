"""Qdrant's REST API over the client's local mode, with the refusals that only a server makes."""

import json

from qdrant_client import QdrantClient, models
from support.store_servers import KEY, Service


class Refusal(Exception):
    pass


def conditions(where):
    for part in (*where.get("must", ()), *where.get("must_not", ()), *where.get("should", ())):
        yield from [part] if "key" in part else conditions(part)


class FakeQdrant(Service):
    """Wants a key, takes 32 MB a request and, like Qdrant Cloud, filters only on indexed keys."""

    def __init__(self):
        self._local = QdrantClient(":memory:")
        self._indexes = {}
        super().__init__()

    def answer(self, method, path, query, body, headers):
        if headers.get("api-key") != KEY:
            return 401, {"status": {"error": "Invalid API key"}}
        if len(body) > 32 * 2**20:
            return 400, {"status": {"error": "Payload error: JSON payload is larger than allowed"}}
        name, _, rest = path.removeprefix("/collections").removeprefix("/").partition("/")
        try:
            result = self._result(f"{method} {rest}".strip(), name, json.loads(body or "{}"))
        except (Refusal, ValueError) as error:
            return 400, {"status": {"error": str(error)}}
        text = json.dumps({"result": result, "status": "ok"}, default=lambda model: model.model_dump(mode="json"))
        return 200, text.encode()

    def _result(self, action, name, body):
        local, where = self._local, body.get("filter")
        for condition in conditions(where or {}):
            if condition["key"] not in self._indexes[name]:
                raise Refusal(f"Index required but not found for {condition['key']}")
            for side, bound in condition.get("range", {}).items():
                # As a parser does that reads the digits first, and then places the point.
                condition["range"][side] = float(int(bound) * 10) / 10
        where = where and models.Filter(**where)
        match action:
            case "GET" if not name:
                return local.get_collections()
            case "GET exists":
                return {"exists": local.collection_exists(name)}
            case "GET":
                return local.get_collection(name).model_dump(mode="json") | {"payload_schema": self._indexes[name]}
            case "PUT":
                asked = models.CreateCollection(**body)
                self._indexes.setdefault(name, {})
                return local.create_collection(name, asked.vectors, metadata=asked.metadata)
            case "DELETE":
                return local.delete_collection(name)
            case "PUT index":
                self._indexes[name][body["field_name"]] = {"data_type": body["field_schema"], "points": 0}
                return {"operation_id": 0, "status": "completed"}
            case "PUT points":
                return local.upsert(name, models.PointsList(**body).points)
            case "POST points/delete":
                return local.delete(name, models.PointIdsList(**body))
            case "POST points":
                return local.retrieve(name, body["ids"], body["with_payload"])
            case "POST points/scroll":
                points, _ = local.scroll(name, where, body.get("limit", 10), with_payload=body["with_payload"])
                return {"points": points}
            case "POST points/count":
                return local.count(name, where)
            case "POST points/query":
                shown = {"with_payload": body["with_payload"], "with_vectors": body["with_vector"]}
                vector = body["query"]["nearest"]
                return local.query_points(
                    name, vector, body.get("using"), query_filter=where, limit=body["limit"], **shown
                )
        raise Refusal(f"Unknown request: {action}")
