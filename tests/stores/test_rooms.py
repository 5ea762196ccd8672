"""A whole Stillroom on each store."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from support.backends import EVERY, FAKED, SERVED, among
from support.fakes import HashEmbedder

from stillroom import Stillroom
from stillroom.errors import StoreError
from stillroom.remote.sql import SqlStore

DIARY = "\n\n".join(f"## Day {n}\n\nThe kiln reached {900 + n} degrees, and batch {n} held." for n in range(40))
QUERIES = ("Where does Teo live?", "oolong", "kiln batch 17", "乌龙茶", "What did Ines say about the ferry?")


def room_on(backend, folder, **more):
    return Stillroom(folder, config={"store": backend.plugin(), "embedder": HashEmbedder()}, **more)


def live(room, clock):
    """Use most of what a store must hold, and return all that a user would see."""
    seen = []
    for days, town in ((20, "Porto"), (10, "Ghent"), (0, "Turku")):
        seen.append(room.remember(f"Teo lives in {town}", key="home", at=clock.now - timedelta(days=days)))
    seen += room.remember_many({"text": text, "tags": ["tea"]} for text in ("I drink oolong", "我喜欢乌龙茶") * 2)
    turns = ("Shall we take the ferry?", "Yes, the one at nine", "I will bring the map")
    seen += room.remember_many({"text": text, "kind": "turn", "session": "trip", "speaker": "Ines"} for text in turns)
    room.write("/studio/diary.md", DIARY)
    seen += [room.forget(seen[1].id), room.history(seen[2].id), room.read("/studio/diary.md"), room.ls("/studio")]
    room.maintain()
    return seen + [room.recall(query, budget=200).text for query in QUERIES]


@pytest.mark.parametrize("backend", among(EVERY, quick=("duckdb", "qdrant")), indirect=True)
def test_answers_are_those_of_the_default_store(backend, folder, room, clock):
    with room_on(backend, folder, clock=clock) as other:
        assert live(other, clock) == live(room, clock)
        assert "Turku" in other.recall(QUERIES[0]).hits[0].text
        other.forget(under="/")
        assert other.spaces() == []


@pytest.mark.parametrize("backend", among(EVERY, quick=("duckdb", "qdrant", "chroma", *FAKED)), indirect=True)
def test_the_tea_note_scores_above_the_cycling_note(backend, folder):
    config = {"store": backend.plugin(), "embedder": HashEmbedder(), "ranker": {"use": "vector"}}
    with Stillroom(folder, config=config) as room:
        cycling, tea = room.remember_many({"text": text} for text in ("I cycle to work", "My tea is oolong"))
        scores = {decision.id: decision.score for decision in room.recall("oolong").trace.decisions}
        assert scores[tea.id] > scores[cycling.id]


@pytest.mark.parametrize("backend", among((*FAKED, *SERVED), quick=FAKED), indirect=True)
def test_two_rooms_share_a_server_and_keep_no_files(backend, tmp_path):
    with room_on(backend, tmp_path / "a") as first, room_on(backend, tmp_path / "b") as second:
        assert not second.recall("Where does Teo live?").hits
        old = first.remember("Teo lives in Porto", key="home")
        assert second.remember("Teo lives in Ghent", key="home").replaced == (old.id,)
        assert first.recall("Where does Teo live?").hits[0].text == "Teo lives in Ghent"
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("backend", among(EVERY, quick=("duckdb", "qdrant-fake")), indirect=True)
def test_threads_that_say_the_same_thing_each_get_a_turn(backend, folder, clock):
    with room_on(backend, folder, clock=clock) as room, ThreadPoolExecutor(4) as pool:
        receipts = list(pool.map(lambda _: room.remember("Yes", kind="turn", session="vote"), range(12)))
        assert len({receipt.id for receipt in receipts}) == len(room.forget(under="/").ids) == 12


@pytest.mark.parametrize("backend", among((*FAKED, *SERVED)), indirect=True)
def test_rooms_that_set_up_and_write_at_once_lose_nothing(backend, folder):
    def write(writer):
        with room_on(backend, folder) as room:
            return [
                room.remember(f"Locker {writer}{n} holds {writer}{n} oars", key=f"{writer}{n}").id for n in range(5)
            ]

    with ThreadPoolExecutor(4) as pool:
        ids = [id for written in pool.map(write, range(1, 5)) for id in written]
    with room_on(backend, folder) as room:
        assert {hit.id for hit in room.recall("locker oars", budget=None, limit=50).hits} == set(ids)
        assert len(set(ids)) == 20


@pytest.mark.parametrize("backend", among((*FAKED, *SERVED), quick=("pinecone-fake",)), indirect=True)
def test_a_recall_takes_few_round_trips_however_much_is_stored(backend, folder, monkeypatch):
    requests = backend.service.requests if backend.service else []
    if isinstance(backend.plugin(), SqlStore):
        import psycopg

        execute = psycopg.Connection.execute
        monkeypatch.setattr(psycopg.Connection, "execute", lambda *a: requests.append(a[1]) or execute(*a))
    trips = []
    with room_on(backend, folder) as room:
        room.remember_many({"text": f"Teo keeps his kayak at pier {n}", "key": "kayak"} for n in (1, 2))
        for numbers in (range(20), range(20, 300), range(300, 2500)):
            room.remember_many({"text": f"Teo saw kayak {n}", "kind": "turn", "session": "log"} for n in numbers)
            requests.clear()
            assert room.recall("Which pier has Teo's kayak?").hits
            trips.append(len(requests))
    assert max(trips[:2]) <= 11
    assert trips[2] <= 14


@pytest.mark.usefixtures("short_pauses")
@pytest.mark.parametrize("backend", among(("qdrant-fake", "chroma-server")), indirect=True)
def test_a_batch_that_breaks_at_any_request_is_retried_without_copies(backend, folder, clock):
    items = [{"text": f"Locker {n} holds {thing}"} for n, thing in enumerate(("a kite", "two oars", "the tent"))]
    with room_on(backend, folder, clock=clock) as room:
        room.remember("The store is ready")
        service, broke = backend.service, True
        for step in range(99):
            tenant = room.within(f"space {step}")
            service.requests.clear()
            service.fault = lambda path, step=step: "drop" if len(service.requests) > step else None
            try:
                tenant.remember_many(items)
                broke = False
            except StoreError:
                service.fault = lambda path: None
                tenant.remember_many(items)
            service.fault = lambda path: None
            texts = [hit.text for hit in tenant.recall("locker", budget=None).hits]
            assert sorted(texts) == [item["text"] for item in items]
            if not broke:
                break
        assert not broke
        assert step > 3


@pytest.mark.usefixtures("short_pauses")
@pytest.mark.parametrize("backend", among(SERVED), indirect=True)
def test_a_server_killed_mid_batch(backend, folder, monkeypatch):
    from stillroom_chroma.engine import ChromaEngine
    from stillroom_postgres.store import PostgresStore

    owner, name = (ChromaEngine, "upsert") if backend.kind == "chroma" else (PostgresStore, "replace")
    write = getattr(owner, name)

    def write_and_kill(self, where, rows):
        write(self, where, rows)
        if "body" in rows[0] and len(rows) > 100:
            monkeypatch.setattr(owner, name, write)
            backend.server.kill()

    items = [{"text": f"Reading number {n}", "kind": "turn", "session": "log"} for n in range(1500)]
    with room_on(backend, folder) as room:
        kept = room.remember("The gauge is in the shed")
        monkeypatch.setattr(owner, name, write_and_kill)
        try:
            with pytest.raises(StoreError, match="safe to repeat"):
                room.remember_many(items)
        finally:
            backend.server.start()
        receipts = room.remember_many(items)
        assert room.get(kept.id).text == "The gauge is in the shed"
        assert room.recall("reading number 1499").hits[0].id == receipts[-1].id
        assert len(room.forget(under="/").ids) == 1501


@pytest.mark.parametrize("backend", among(EVERY, quick=("duckdb", "qdrant", "chroma", *FAKED)), indirect=True)
def test_the_config_names_the_store(backend, folder):
    with Stillroom(
        folder, config={"store": {"use": backend.kind, **backend.options}, "embedder": {"use": "none"}}
    ) as room:
        receipt = room.remember("My tea is oolong")
        assert [hit.id for hit in room.recall("oolong").hits] == [receipt.id]
        assert all(check.ok for check in room.check())
