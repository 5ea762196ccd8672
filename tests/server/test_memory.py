import pytest
from support.fakes import HashEmbedder

PORTO = {"text": "Teo lives in Porto", "key": "home", "at": "2026-01-01T00:00:00Z"}
GHENT = {"text": "Teo lives in Ghent", "key": "home", "at": "2026-03-01T00:00:00Z"}


def vector(text):
    return HashEmbedder().embed([text])[0].tolist()


def test_a_distill_client_stores_and_recalls(api):
    entry = {
        "text": "Write to Nadia at nadia@lumen.io",
        "embedding": vector("Write to Nadia"),
        "source": "chat",
        "tags": ["contacts"],
        "metadata": {"n": 1},
        "expires_at": "2027-01-01T00:00:00.123456789Z",
        "sensitivity": 0,
        "auto_classify": False,
    }
    stored = api.ask("memory/store", {"session_id": "s", "entries": [entry, entry, PORTO, GHENT]})
    assert [stored[name] for name in ("stored", "merged", "deduplicated", "total_memories")] == [3, 1, 1, 3]
    [conflict] = stored["conflicts"]
    assert (conflict["existing_text"], conflict["new_text"]) == (PORTO["text"], GHENT["text"])
    assert 0.1 < conflict["distance"] < 0.9

    zeros = {"max_tokens": 0, "max_results": 0, "min_relevance": 0, "tags": None, "boost_tags": [], "task_context": ""}
    reply = api.ask("memory/recall", {"query_embedding": vector("Write to Nadia"), "recency_weight": 0.3, **zeros})
    best = reply["memories"][0]
    assert (best["text"], best["source"], best["tags"], best["relevance"]) == (entry["text"], "chat", ["contacts"], 1)
    assert {"decay_level", "last_referenced"} < set(best)
    assert (reply["max_sensitivity"], reply["sensitive_chunks"]) == (1, [{"chunk_id": best["id"], "sensitivity": 1}])
    assert set(reply["stats"]) == {"candidates", "deduplicated", "returned", "token_count"}
    assert reply["ignored"] == ["recency_weight"]

    stats = api.ask("memory/stats")
    assert (stats["active_count"], stats["expired_count"], stats["by_source"]) == (2, 1, {"chat": 1})
    assert stats["by_decay_level"]["0"] > 0
    assert stats["oldest_memory"] == PORTO["at"]


def test_both_spellings_of_budget_and_limit_bind(api):
    api.ask("memory/store", {"entries": [{"text": f"Locker {n} holds skis", "kind": "turn"} for n in range(30)]})
    assert len(api.recalled("locker")) == 10
    assert len(api.recalled("locker", max_results=3)) == len(api.recalled("locker", limit=3)) == 3
    assert api.recalled("locker", budget=0) == []
    for name in ("budget", "max_tokens"):
        assert 0 < api.ask("memory/recall", {"query": "locker", name: 40})["stats"]["token_count"] <= 40


def test_min_relevance_filters_the_text_too(api):
    for text in ("Oolong tea is brewed hot", "Oolong tea is sold in tins"):
        api.remember(text)
    assert len(api.recalled("oolong tea hot")) == 2
    reply = api.ask("memory/recall", {"query": "oolong tea hot", "min_relevance": 1})
    assert ([each["text"] for each in reply["memories"]], reply["text"]) == (["Oolong tea is brewed hot"], None)


@pytest.mark.parametrize("method", ["POST", "DELETE"])
def test_forget_needs_all_its_conditions(api, method):
    old = api.remember("Skis are in the attic", tags=["a"], at="2026-01-01")
    api.remember("Tea is at four", tags=["a"])
    api.remember("The ferry leaves at noon", at="2026-01-01")
    unset = {"ids": [], "tags": None, "older_than": "0001-01-01T00:00:00Z"}
    for body in ({}, unset, {"ids": [], "under": "/"}, {"tags": ["a"], "olderthan": "2026-02-01"}):
        assert api.request(method, "/v1/memory/forget", json=body).status_code == 422
    reply = api.request(method, "/v1/memory/forget", json={"ids": [], "tags": ["a"], "older_than": "2026-02-01"}).json()
    assert (reply["removed"], reply["total_memories"], reply["ids"]) == (1, 2, [old])


def test_history_as_of_and_rulings(api):
    porto, ghent = api.remember(**PORTO), api.remember(**GHENT)
    assert api.recalled("Where does Teo live?") == [GHENT["text"]]
    assert api.recalled("Where does Teo live?", as_of="2026-02-01") == [PORTO["text"]]
    assert [each["status"] for each in api.ask("memory/history", id=porto)["versions"]] == ["superseded", "current"]
    decisions = api.ask("memory/trace", {"query": "Teo", "explain": porto})["trace"]["decisions"]
    assert next(each["outcome"] for each in decisions if each["id"] == porto) == "dropped"
    assert api.ask("memory/expire", {"ids": [ghent, ghent, "unknown"]}) == {"expired": 1}
    assert (api.recalled("Teo"), api.recalled("Teo", include_expired=True)) == ([], [GHENT["text"]])
    api.ask("memory/restore", {"ids": [ghent]})
    assert api.recalled("Teo") == [GHENT["text"]]
    assert api.ask("memory/supersede", {"old_id": ghent}) == {"superseded": True}
    assert api.recalled("Teo") == []
    api.ask("memory/supersede", {"old_id": "unknown", "new_id": ghent}, 404)


def test_any_id_works_in_get_and_forget(api):
    for id in ("a/b?c#d", "Đào 🎈", "%2e%2e", "a+b c"):
        api.remember(f"A note named {id}", id=id, kind="turn")
        assert api.ask("memory/get", id=id)["id"] == id
        assert api.ask("memory/forget", {"ids": [id]})["ids"] == [id]


def test_the_tree(api):
    text = "# Brewing\n\nOolong wants 90 degrees.\r\n乌龙茶要九十度。"
    assert api.ask("tree/write", {"path": "/resources/tea.md", "text": text})["outcome"] == "stored"
    api.ask("tree/mv", {"source": "/resources/tea.md", "destination": "/resources/drinks/tea.md"})
    path = "/resources/drinks/tea.md"
    assert api.ask("tree/read", path=path) == {"text": text}
    assert api.ask("tree/glob", pattern="**/*.md") == {"paths": [path]}
    assert [(m["path"], m["line"]) for m in api.ask("tree/grep", pattern="九十")["matches"]] == [(path, 4)]
    assert [entry["path"] for entry in api.ask("tree/ls", path="/resources")["entries"]] == ["/resources/drinks"]
    assert api.ask("tree", depth=1)["children"][0]["entries"] == 1
    api.ask("tree/read", status=422, path="/../etc")
    api.ask("tree/rm", {"path": "/resources"}, 422)
    assert len(api.ask("tree/rm", {"path": "/resources", "recursive": True})["ids"]) == 1
    api.ask("tree/read", status=404, path=path)


def test_a_body_is_json_whatever_its_content_type(api):
    form = {"content-type": "application/x-www-form-urlencoded"}
    assert api.post("/v1/memory/store", content='{"entries": [{"text": "Tea"}]}', headers=form).json()["stored"] == 1


def test_broken_bodies_get_a_clear_refusal(api):
    entries = ['{"text": "\\ud800"}', '{"text": "a", "\\ud800": 1}', '{"text": "a", "metadata": {"\\ud800": NaN}}']
    entries += [f'{{"text": "a", "embedding": [{value}]}}' for value in ("NaN", "1e999", "0", "1", "9" * 5000)]
    bodies = [b"", b"{", b"null", b"\xff\xfe\xfd", b"[" * 100_000, *(f'{{"entries": [{each}]}}' for each in entries)]
    for body in bodies:
        reply = api.post("/v1/memory/store", content=body)
        assert reply.status_code in (400, 422), body[:60]
        assert 0 < len(reply.json()["error"]) < 400
