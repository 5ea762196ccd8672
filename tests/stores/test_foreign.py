"""Collections that Stillroom did not create, or that a newer one did."""

from contextlib import contextmanager

import numpy as np
import pytest
from support.backends import EVERY, FAKED, among, engine_of

from stillroom.errors import StoreError
from stillroom.store import FORMAT
from stillroom.testing.samples import note, unit

ROWS = [(1, "Oolong is a tea", [3.0, 1.0]), (2, "Cycling is a sport", [0.0, 2.0]), (3, "Sencha is a tea", [1.0, 1.0])]
QUICK = ("duckdb", "qdrant", "chroma", *FAKED)
searchable = pytest.mark.parametrize("backend", among(EVERY[1:], QUICK), indirect=True)


@contextmanager
def client_of(backend, folder):
    if backend.kind == "postgres":
        import psycopg

        with psycopg.connect(backend.options["url"], autocommit=True) as connection:
            yield connection
    else:
        folder.mkdir(exist_ok=True)
        with engine_of(backend, folder) as engine:
            yield engine._api if backend.kind == "chroma" else engine._client


def fill(kind, client, name):
    """Make a collection as its owner would."""
    ids, texts, vectors = map(list, zip(*ROWS, strict=True))
    if kind == "qdrant":
        from qdrant_client import models

        client.create_collection(name, models.VectorParams(size=2, distance="Cosine"))
        client.upsert(name, [models.PointStruct(id=n, vector=v, payload={"chunk": t, "page": n}) for n, t, v in ROWS])
    elif kind == "chroma":
        model = client.create_collection(name, configuration={"hnsw": {"space": "cosine"}})
        metadatas = [{"chunk": text, "page": n} for n, text, _ in ROWS]
        client._add([*map(str, ids)], model.id, list(np.array(vectors, np.float32)), metadatas, texts)
    elif kind == "milvus":
        client.create_collection(name, dimension=2, consistency_level="Strong")
        client.insert(name, [{"id": n, "vector": vector, "chunk": text, "page": n} for n, text, vector in ROWS])
    elif kind == "pinecone":
        client.indexes.create(name=name, dimension=2)
        with client.index(name) as index:
            written = index.upsert(vectors=[(str(n), v, {"chunk": t, "page": n}) for n, t, v in ROWS]).response_info
            while not index.query(top_k=1, vector=[1.0, 1.0]).response_info.is_reconciled(written.lsn_committed):
                pass
    else:
        client.execute("CREATE EXTENSION IF NOT EXISTS vector")
        client.execute(f"CREATE TABLE {name} (n int PRIMARY KEY, chunk text, page int, embedding vector(2))")
        for n, text, vector in ROWS:
            client.execute(f"INSERT INTO {name} VALUES (%s, %s, %s, %s)", (n, text, n, str(vector)))


def everything(store, name):
    return [(e.record, e.vector.tolist()) for e in store.search_foreign(name, "chunk", unit(1, 0), 99)]


@searchable
def test_a_collection_is_searched_by_naming_its_text_field(backend, folder):
    theirs = f"{backend.collection}docs"
    with client_of(backend, folder) as client:
        fill(backend.kind, client, theirs)
    with backend.opened(folder) as store:
        first, second = store.search_foreign(theirs, "chunk", unit(1, 0), 2)
        assert (first.record.id, first.record.text, first.record.metadata["page"]) == ("1", "Oolong is a tea", 1)
        assert np.allclose(second.vector, unit(1, 1), atol=1e-5)
        with pytest.raises(StoreError, match="'chunk'"):
            store.search_foreign(theirs, "content", unit(1, 0), 2)
        with pytest.raises(StoreError):
            store.search_foreign(theirs, "chunk", unit(1, 0, 0), 2)
        with pytest.raises(StoreError):
            store.search_foreign(f"{theirs}x", "chunk", unit(1, 0), 2)


@searchable
def test_a_collection_that_is_not_ours_is_never_altered(backend, folder):
    theirs = f"{backend.collection}docs"
    with client_of(backend, folder) as client:
        fill(backend.kind, client, theirs)
    with backend.opened(folder) as store:
        before = everything(store, theirs)
    with pytest.raises(StoreError, match="did not create it"):
        backend.plugin(**{"table" if backend.kind == "postgres" else "collection": theirs}).open_store(folder)
    with backend.opened(folder) as store:
        assert everything(store, theirs) == before
        assert len(before) == len(ROWS)


@pytest.mark.parametrize("backend", among(("qdrant", "chroma", "milvus", *FAKED), QUICK), indirect=True)
def test_nor_is_one_that_has_the_name_of_a_vector_index(backend, folder):
    theirs = f"{backend.collection}{backend.plugin().separator}2d"
    with client_of(backend, folder) as client:
        fill(backend.kind, client, theirs)
    with backend.opened(folder) as store:
        before = everything(store, theirs)
        with pytest.raises(StoreError, match="did not create it"):
            store.put("s", [note("a", "tea", unit(1, 0))])
        store.put("s", [note("b", "tea", unit(1, 0, 0))])
        store.delete("s", ["a", "b"])
        store.tidy()
        assert everything(store, theirs) == before


@pytest.mark.parametrize("backend", among(EVERY, QUICK), indirect=True)
def test_a_newer_format_is_refused(backend, folder, monkeypatch):
    with backend.opened(folder) as store:
        store.put("s", [note("a", "tea")])
    with monkeypatch.context() as older:
        older.setattr("stillroom.remote.service.FORMAT", FORMAT - 1)
        with pytest.raises(StoreError, match="Upgrade Stillroom"):
            backend.plugin().open_store(folder)
    with backend.opened(folder) as store:
        assert store.spaces() == ["s"]


@pytest.mark.parametrize("backend", ["duckdb"], indirect=True)
def test_duckdb_leaves_somebody_elses_file_alone(backend, folder):
    import duckdb

    file = folder / "duckdb" / "stillroom.duckdb"
    file.parent.mkdir(parents=True)
    with duckdb.connect(file) as connection:
        connection.execute("CREATE TABLE sales AS SELECT 1 AS amount")
    before = file.read_bytes()
    with pytest.raises(StoreError, match="did not create it"):
        backend.plugin().open_store(folder)
    assert file.read_bytes() == before
