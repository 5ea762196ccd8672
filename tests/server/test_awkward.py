"""Valid requests with one field made awkward. They get past the checks that stop most generated ones."""

import json

import pytest

AWKWARD = {
    str: ["", " ", "\0", "\ud800", "~head", "/", "🎈[(\\", "9999-12-31", "0002-01-01T00:00+23:59", "x" * 250],
    int: [0, 1, -1, 10**9, 10**30],
    float: [0.0, 1.0, 1e-320, 1e308],
    list: [[], [0], [1e308] * 128, [""], [{}]],
    dict: [{}, {"\ud800": "\0"}],
}
WHEN = "2026-05-01"
CHUNKS = [{"id": "c", "text": "Tea is at four. " * 9, "score": 0.5, "cache_control": "ephemeral"}, {"text": "Skis"}]
FOLD = {"threshold": 0.1, "lambda": 0.5, "target_k": 2}
FILED = {"text": "Tea is at six", "path": "/a/b", "tags": ["t"], "at": WHEN, "source": "s", "metadata": {"k": "v"}}
ASKED = {"query": "tea", "budget": 50, "limit": 3, "under": "/", "as_of": WHEN, "since": "2026-01-01", "vector": None}
SESSION = {"session_id": "s"}
POSTS = {
    "memory/store": {"entries": [FILED | {"key": "k", "speaker": "Oda", "expires_at": "2027-01-01", "embedding": []}]},
    "memory/recall": ASKED | {"query_embedding": [], "min_relevance": 0.1, "boost_tags": ["t"], "max_sensitivity": 1},
    "memory/trace": ASKED | {"explain": "a", "until": WHEN},
    "memory/supersede": {"old_id": "a", "new_id": "b"},
    "memory/keep_both": {"a": "a", "b": "b"},
    "memory/restore": {"ids": ["a"]},
    "memory/expire": {"ids": ["a"]},
    "memory/forget": {"ids": ["a"], "older_than": WHEN, "under": "/"},
    "tree/write": FILED | {"importance": 0.5},
    "tree/mv": {"source": "/a", "destination": "/b"},
    "tree/rm": {"path": "/a", "recursive": True},
    "session/create": {"session_id": "new", "max_tokens": 50, "preserve_recent": 1, "dedup_threshold": 0.1},
    "session/push": {
        **SESSION,
        "entries": [
            {"role": "user", "content": "I like tea", "at": WHEN, "id": "m", "embedding": [], "importance": 0.5},
            {"role": "assistant", "tool_calls": [{"id": "1", "name": "brew", "arguments": {"k": "v"}}]},
        ],
    },
    "session/context": SESSION | {"max_tokens": 20, "role": "user"},
    "session/commit": SESSION | {"situation": "tea", "approach": ["warm pot"], "outcome": "accepted"},
    "dedupe": FOLD | {"chunks": [CHUNKS[0] | {"embedding": []}, CHUNKS[1]], "options": {"preserve_cache_prefix": True}},
    "pipeline": {
        "chunks": CHUNKS,
        "text": "Sails",
        "remember": {"path": "/p"},
        "options": {"compress": {"target_reduction": 0.5}, "summarize": {"max_tokens": 20, "keep_recent": 1}},
    },
    "retrieve": FOLD | {"query": "tea", "query_embedding": [], "index": "", "namespace": "", "over_fetch_k": 5},
}
GETS = {
    "tree": {"path": "/", "depth": 2},
    "tree/ls": {"path": "/a", "offset": 0, "space": "default"},
    "tree/read": {"path": "/a", "budget": 20, "as_of": WHEN},
    "tree/grep": {"pattern": "tea"},
    "tree/glob": {"pattern": "**"},
    "brief": {"situation": "tea", "budget": 50},
}


def variants(value):
    """Yield copies with one part, at any depth, replaced."""
    yield from AWKWARD.get(type(value), ())
    if isinstance(value, dict):
        yield from (value | {key: other} for key in value for other in variants(value[key]))
    elif isinstance(value, list):
        yield from ([*value[:n], other, *value[n + 1 :]] for n in range(len(value)) for other in variants(value[n]))


@pytest.mark.services
@pytest.mark.parametrize("route", [*POSTS, *GETS])
def test_no_awkward_field_gives_a_server_error(api, route):
    for id, text in (("a", "Tea is at four"), ("b", "Skis are in the attic")):
        api.remember(text, id=id, path="/a", at="2026-02-01")
    api.ask("session/create", SESSION | {"max_tokens": 60})
    api.ask("session/push", POSTS["session/push"])

    def send(fields):
        if route in POSTS:
            return api.post(f"/v1/{route}", content=json.dumps(fields))
        return api.get(f"/v1/{route}", params={k: v for k, v in fields.items() if "\ud800" not in k + str(v)})

    valid = POSTS.get(route) or GETS[route]
    assert send(valid).status_code == 200
    assert [ascii(fields) for fields in variants(valid) if send(fields).status_code >= 500] == []
    for path in ("memory/stats", "tree", "brief", "memory/conflicts", "session/context?session_id=s"):
        assert api.get(f"/v1/{path}").status_code == 200
