"""What the vector databases' shared logic does about broken writes, races and large spaces."""

from random import Random

import pytest
from attrs import evolve

from stillroom.errors import StoreError
from stillroom.filters import Filter
from stillroom.records import Entry, Record
from stillroom.remote.engine import Table
from stillroom.remote.layout import AtLeast, space_hash
from stillroom.testing.samples import WORDS, direction, note, unit

pytestmark = pytest.mark.parametrize("backend", ["pinecone-fake"], indirect=True)
ALL = Filter()


@pytest.fixture
def store(backend, folder):
    backend.service.delay = 0
    with backend.opened(folder) as opened:
        yield opened


def document(word):
    return Entry(Record(id="d", kind="document", text=f"{word} " * 20_000))


def rows(store, size=0):
    return list(store._tables.every(Table(size, space_hash("s")), [AtLeast("lot", 0)], ["id"]))


def put_but_for_the_heads(store, entries):
    engine = store._tables.engine

    def upsert(table, rows):
        if kept := [row for row in rows if row.get("part") != 0]:
            type(engine).upsert(engine, table, kept)
        if len(kept) < len(rows):
            raise OSError("the line went dead")

    engine.upsert = upsert
    with pytest.raises(StoreError):
        store.put("s", entries)
    del engine.upsert


def test_a_replaced_record_leaves_no_parts_or_vector(store):
    store.put("s", [evolve(document("first"), vector=unit(1, 0))])
    assert len(rows(store)) > 5
    store.put("s", [note("d", "short")])
    assert (len(rows(store)), rows(store, 2)) == (1, [])


def test_a_broken_replacement_leaves_the_old_text_and_deletion_takes_both(store):
    store.put("s", [document("first")])
    put_but_for_the_heads(store, [evolve(document("second"), vector=unit(1, 0))])
    assert [record.text[:5] for record in store.records("s", ALL)] == ["first"]
    store.delete("s", ["d"])
    assert rows(store) == rows(store, 2) == []


def test_leftovers_crowd_nothing_out_and_are_tidied_once_old(store, monkeypatch):
    store.put("s", [note("far", "tea", unit(0, 1)), document("first")])
    before = len(rows(store))
    put_but_for_the_heads(store, [document("second"), *(note(f"{n}", "tea", unit(1, 0)) for n in range(30))])
    assert [entry.record.id for entry in store.nearest("s", ALL, unit(1, 0), 3)] == ["far"]
    store.tidy()
    assert len(rows(store, 2)) == 31
    monkeypatch.setattr("stillroom.remote.store.IN_FLIGHT", 0)
    store.tidy()
    assert (len(rows(store)), len(rows(store, 2))) == (before, 1)


def test_a_record_replaced_while_it_is_read_comes_whole(store, backend, folder):
    store.put("s", [document("first")])
    engine = store._tables.engine

    def fetch(*arguments):
        del engine.fetch
        found = engine.fetch(*arguments)
        with backend.opened(folder) as other:
            other.put("s", [document("second")])
        return found

    engine.fetch = fetch
    assert [set(record.text.split()) for record in store.records("s", Filter(ids=["d"]))] == [{"second"}]


def test_deleting_during_a_listing_skips_nothing(store, monkeypatch):
    monkeypatch.setattr("stillroom.remote.tables.PAGE", 10)
    store.put("s", [note(f"{n:02}") for n in range(60)])
    seen = []
    for record in store.records("s", ALL):
        seen.append(record.id)
        store.delete("s", [record.id])
    assert sorted(seen) == [f"{n:02}" for n in range(60)]


def test_past_the_caps_estimates_are_close_and_the_best_are_found(store, monkeypatch):
    monkeypatch.setattr("stillroom.remote.pools.POOL", 200)
    monkeypatch.setattr("stillroom.remote.tables.COUNT_CAP", 300)
    old = [note(f"old {n}", "tea winter") for n in range(1000)]
    new = [note(f"new {n}", "tea summer") for n in range(1000)]
    store.put("s", [*old, *new, note("both", "winter summer"), note("rare", "oolong")])
    matches = store.matching("s", ALL, ["tea", "winter", "summer", "oolong"], 2)
    assert {entry.record.id for entry in matches.entries} == {"both", "rare"}
    assert [*matches.frequencies, matches.total] == pytest.approx([2000, 1001, 1001, 1, 2002], rel=0.3)


def test_neighbours_are_the_same_by_search_as_by_reading(store, monkeypatch):
    random = Random(5)
    entries = [note(f"{n}", " ".join(random.sample(WORDS, 3)), direction(random), arrival=n) for n in range(50)]
    store.put("s", entries[:40])
    by_reading = store.neighbours("s", ALL, entries[40:], [0.9] * 10, 8)
    monkeypatch.setattr("stillroom.store.READS_PER_SEARCH", 0)
    assert store.neighbours("s", ALL, entries[40:], [0.9] * 10, 8) == by_reading
    assert any(by_reading)
