from support.serving import client, in_thread

LONG = " ".join(f"Crate {n} went to dock {n * 7} on a grey morning." for n in range(30))


def ids(reply):
    return [chunk["id"] for chunk in reply["chunks"]]


def test_dedupe_folds_repeats_and_by_default_keeps_what_disagrees(api):
    chunks = [
        {"id": "a", "text": "The port is 8080", "embedding": [1, 0], "score": 0.5},
        {"id": "b", "text": "The port is 8080.", "embedding": [1, 0.01], "score": 0.9},
        {"id": "c", "text": "The port is 9090", "embedding": [1, 0.1], "score": 0.4},
        {"id": "d", "text": "Tea is at four", "embedding": [0, 1], "score": 0.1},
    ]
    reply = api.ask("dedupe", {"chunks": chunks, "threshold": 0, "lambda": 0, "target_k": 0})
    assert ids(reply) == ["b", "c", "d"]
    counts = [reply["stats"][name] for name in ("input_count", "output_count", "cluster_count", "reduction_pct")]
    assert counts == [4, 3, 3, 25]
    assert ids(api.ask("dedupe", {"chunks": chunks, "threshold": 0.15})) == ["b", "d"]
    assert ids(api.ask("dedupe", {"chunks": chunks, "target_k": 1, "lambda": 0.5})) == ["b"]

    chunks[0]["cache_control"] = "ephemeral"
    assert not api.ask("dedupe", {"chunks": chunks})["stats"]["cache_prefix_frozen"]
    frozen = api.ask("dedupe", {"chunks": chunks, "options": {"preserve_cache_prefix": True}})
    assert ids(frozen) == ["a", "c", "d"]
    assert all(frozen["stats"][f"cache_prefix_{name}"] for name in ("frozen", "tokens", "hash"))


def test_the_pipeline_runs_the_stages_asked_for(api):
    chunks = [{"id": "a", "text": LONG}, {"id": "b", "text": LONG}, {"id": "c", "text": "Tea is at four."}]
    reply = api.ask("pipeline", {"chunks": chunks, "options": {"compress": {"enabled": True, "target_reduction": 0.6}}})
    assert ids(reply) == ["a", "b", "c"]
    assert 0.6 <= reply["stats"]["total_reduction"] < 0.75
    assert [stage["enabled"] for stage in reply["stats"]["stages"].values()] == [False, True, False]
    options = {"dedup": {"enabled": True}, "summarize": {"enabled": True, "max_tokens": 60, "keep_recent": 1}}
    reply = api.ask("pipeline", {"chunks": chunks, "options": options})
    assert (ids(reply), reply["chunks"][-1]["text"]) == (["a", "c"], "Tea is at four.")
    assert reply["stats"]["final_tokens"] <= 60
    assert api.ask("memory/stats")["total_memories"] == 0


def test_the_pipeline_takes_raw_text_and_remembers_it(api):
    text = "Tea is at four.\r\n\r\nSkis are in the attic.\n \n\nTea is at four."
    reply = api.ask("pipeline", {"text": text, "remember": {"path": "/house"}})
    assert [chunk["text"] for chunk in reply["chunks"]] == ["Tea is at four.", "Skis are in the attic."]
    assert [receipt["outcome"] for receipt in reply["receipts"]] == ["stored", "stored", "duplicate"]
    assert api.recalled("skis", under="/house") == ["Skis are in the attic."]
    api.ask("pipeline", {"text": "a\n\n" * 1001}, 422)


def test_retrieve_filters_or_refuses(api):
    entries = [{"text": f"Locker {n} holds skis", "path": f"/floor{n % 2}", "kind": "turn"} for n in range(24)]
    api.ask("memory/store", {"entries": entries}, space="gym")
    reply = api.ask("retrieve", {"query": "locker", "namespace": "gym", "filter": {"under": "/floor1"}})
    assert (reply["stats"]["retrieved"], reply["stats"]["returned"]) == (12, 8)
    assert {chunk["metadata"]["path"] for chunk in reply["chunks"]} == {"/floor1"}
    assert api.ask("retrieve", {"query": "locker"})["chunks"] == []
    api.ask("retrieve", {"query": "locker", "filter": {"colour": "red"}}, 422)
    assert "qdrant" in api.ask("retrieve", {"query": "locker", "index": "mine"}, 422)["error"]


def test_retrieve_searches_a_collection_of_ones_own(tmp_path):
    from qdrant_client import QdrantClient, models

    own = QdrantClient(path=str(tmp_path / "qdrant"))
    own.create_collection("notes", models.VectorParams(size=2, distance="Cosine"))
    notes = {"Tea is at four": [1, 0], "Tea is at four.": [1, 0.1], "Skis are in the attic": [0, 1]}
    own.upsert("notes", [models.PointStruct(id=n, vector=notes[t], payload={"body": t}) for n, t in enumerate(notes)])
    own.close()
    with in_thread(tmp_path, {"store": {"use": "qdrant"}, "embedder": {"use": "none"}}) as url, client(url) as api:
        reply = api.ask("retrieve", {"query_embedding": [1, 0], "index": "notes", "text_field": "body"})
    assert [chunk["text"] for chunk in reply["chunks"]] == ["Tea is at four", "Skis are in the attic"]
