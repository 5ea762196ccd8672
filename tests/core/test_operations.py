import json
import threading

import pytest
from support.fakes import HashEmbedder

from stillroom import ConfigError, InputError, Stillroom
from stillroom.operations import mirror
from stillroom.records import Entry, Record


class StopError(Exception):
    pass


def stop(done):
    raise StopError


def fill(room):
    room.remember_many(
        [
            {"text": "The door is red", "key": "door", "at": "2026-01-01T10:00+08:00", "metadata": {"a": [1, None]}},
            {"text": "The door is blue", "key": "door", "tags": ["home"]},
            {"text": "The door is blue", "key": "door", "source": "again"},
            {"text": "门是蓝色的 🎈", "kind": "turn", "speaker": "小王", "session": "s"},
            {"text": " ".join(f"Plank {n} of the fence is {n} feet long." for n in range(120))},
        ]
    )
    room.within("other").remember("Another tenant's heron")


def seen(room):
    return (
        room.memories(),
        room.recall("door"),
        room.recall("plank 77 fence", budget=80),
        room.within("other").memories(),
    )


@pytest.fixture
def other(tmp_path, clock):
    with Stillroom(tmp_path / "other", config={"embedder": HashEmbedder()}, clock=clock) as room:
        yield room


@pytest.fixture(autouse=True)
def small_pages(monkeypatch):
    monkeypatch.setattr(mirror, "PAGE", 3)


@pytest.mark.parametrize("vectors", [True, False])
def test_load_restores_a_dump_exactly_and_can_be_repeated(room, other, vectors):
    fill(room)
    rows = json.loads(json.dumps(list(room.dump(vectors=vectors))))
    assert (other.load(rows, dry_run=True).added, other.count()) == (4, 0)
    assert (other.load(rows).added, other.load(rows).present) == (4, 4)
    assert list(other.dump(vectors=vectors)) == list(room.dump(vectors=vectors))
    assert other.remember("next", kind="turn", session="s") == room.remember("next", kind="turn", session="s")


@pytest.mark.parametrize(
    "damage", [{"at": 5}, {"tags": "ab"}, {"path": "/../x"}, {"vector": "AAAA"}, {"what": 1}, {"text": 3}]
)
def test_a_damaged_row_is_named_and_nothing_is_loaded(room, other, damage):
    fill(room)
    rows = list(room.dump())
    with pytest.raises(InputError, match=f"Row {len(rows) + 1} "):
        other.load([*rows, {"id": "x", "text": "fine", **damage}])
    assert other.count() == 0


def test_migrate_resumes_and_verifies(room, other):
    fill(room)
    with pytest.raises(StopError):
        room.migrate(other, progress=stop)
    room.forget(room.memories()[0].id)
    first, again = room.migrate(other), room.migrate(other)
    assert (first.spaces, again.copied, again.verified) == (2, 0, first.verified)
    assert seen(other) == seen(room)


def test_migrate_never_overwrites_other_data(room, other, clock):
    fill(room)
    with pytest.raises(StopError):
        room.migrate(other, progress=stop)
    clock.advance(minutes=1)
    mine = other.remember("Written to the target meanwhile").id
    with pytest.raises(InputError, match="different space"):
        room.migrate(other)
    assert other.get(mine)


def test_reindex_keeps_the_old_embedder_working_until_the_new_one_does(room, clock):
    fill(room)
    with Stillroom(room.folder, config={"embedder": HashEmbedder("new", 64)}, clock=clock) as changed:
        with pytest.raises(StopError):
            changed.reindex(progress=stop)
        assert room.recall("door").hits
        room.forget(room.memories()[0].id)
        assert b"door is red" not in b"".join(file.read_bytes() for file in room.folder.iterdir())
        late = room.remember("Written during the change").id
        memories = room.memories()
        assert changed.reindex() > 0
        assert (changed.memories(), changed.reindex(), changed.spaces()) == (memories, 0, ["default", "other"])
        assert changed.recall("written during the change").hits[0].id == late
        assert changed.within("other").recall("heron").hits
        with pytest.raises(ConfigError, match="mismatch"):
            room.recall("door")
        changed.forget(under="/")
        assert changed.spaces() == ["other"]
        assert room.remember("Any model may start afresh").outcome == "stored"


def test_a_backup_taken_during_writes_is_consistent_and_restores(room, tmp_path, clock):
    fill(room)
    done = threading.Event()

    def write():
        while not done.is_set():
            room.remember_many([{"text": "tick", "kind": "turn", "path": "/pairs"}] * 2)

    writer = threading.Thread(target=write)
    writer.start()
    try:
        for n in range(5):
            room.backup(tmp_path / f"backup{n}")
    finally:
        done.set()
        writer.join()
    for n in range(5):
        with Stillroom(tmp_path / f"backup{n}", config={"embedder": HashEmbedder()}, clock=clock) as restored:
            assert len(restored.memories(under="/pairs")) % 2 == 0
            assert restored.recall("door").hits[0].text == "The door is blue"
            assert restored.remember("and on it goes").outcome == "stored"
    with pytest.raises(InputError, match="not empty"):
        room.backup(tmp_path / "backup0")


def test_maintain_clears_what_an_interrupted_write_left(room, clock):
    fill(room)
    orphan = Record(id="p", kind="passage", text="stray otter", refs=("missing",), arrival=1)
    with room._space.writing() as shelf:
        shelf.put([Entry(orphan, ("stray", "otter"))])
    before = room.memories()
    assert room.recall("stray otter").hits == ()
    clock.advance(hours=1)
    assert (room.maintain().repaired, room.maintain().repaired, room.memories()) == (1, 0, before)


def test_check_names_what_is_wrong(room):
    room.remember("a note")
    assert all(check.ok for check in room.check())
    with Stillroom(room.folder, config={"embedder": HashEmbedder("new")}) as changed:
        assert [check.name for check in changed.check() if not check.ok] == ["embedder"]
