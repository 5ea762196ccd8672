import socket
import threading
from datetime import UTC, datetime

import numpy as np
import pytest
from attrs import define
from support.fakes import HashEmbedder

from stillroom import ConfigError, InputError, NotFoundError, PluginError, Stillroom, StoreError, hookimpl, limits

AWS_KEY = "AKIA" + "QX7RT2LMN4PZ8WVB"


def on_disk(folder):
    return b"".join(file.read_bytes() for file in folder.rglob("*") if file.is_file())


def test_an_update_wins_the_recall(real_room, clock):
    old = real_room.remember("I indent with tabs", path="/user/preferences")
    clock.advance(days=1)
    new = real_room.remember("I switched to spaces for indentation", path="/user/preferences")
    context = real_room.recall("How should I indent this?", budget=300)
    assert (new.outcome, new.replaced) == ("updated", (old.id,))
    assert context.text == "/user/preferences:\n- [current since 2026-06-02] I switched to spaces for indentation"


def test_a_note_and_another_file_survive_reopening(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with Stillroom(tmp_path, config={"embedder": HashEmbedder()}) as room:
        id = room.remember("The ferry leaves at nine").id
    with Stillroom(tmp_path, config={"embedder": HashEmbedder()}) as room:
        assert [hit.id for hit in room.recall("ferry").hits] == [id]
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_only_the_owner_can_read_the_folder(room):
    room.remember("private")
    assert all(path.stat().st_mode & 0o077 == 0 for path in [room.folder, *room.folder.iterdir()])


def test_a_space_is_a_wall(room):
    ines, pavel = room.within("ines"), room.within("pavel")
    hers = ines.remember("The gate code is blue heron", id="same")
    ines.remember("Parking is behind the bakery")
    before = ines.recall("gate code")
    pavel.remember_many([{"text": f"The gate code {n} is red kite", "key": str(n)} for n in range(30)])
    his = pavel.remember("The gate code is blue heron", speaker="Pavel")
    assert ines.recall("gate code") == before
    assert (ines.stats().memories, ines.count(), len(ines.memories())) == (2, 2, 2)
    with pytest.raises(NotFoundError):
        ines.get(his.id)
    assert ines.forget(his.id).ids == ()
    assert hers.id in ines.forget(under="/").ids
    assert (ines.count(), pavel.count(), room.spaces()) == (0, 31, ["pavel"])


@pytest.mark.parametrize("conditions", [{}, {"tags": []}, {"under": ""}, {"under": "/", "tags": []}])
def test_forget_with_an_empty_filter_is_refused(room, conditions):
    room.remember("keep me")
    with pytest.raises(InputError):
        room.forget(**conditions)
    assert room.count() == 1


def test_forget_takes_only_what_meets_all_conditions(room):
    items = [("alpha", "/a", "x", "2025-01-01"), ("beta", "/ab", "x", "2025-01-01")]
    items += [("gamma", "/a/b", "y", "2025-01-01"), ("delta", "/a", "x", "2026-01-01")]
    room.remember_many([dict(zip(("text", "path", "tags", "at"), item, strict=True)) for item in items])
    room.forget(under="/a", tags=["x"], before="2026-01-01")
    assert [memory.text for memory in room.memories()] == ["beta", "gamma", "delta"]


def test_forget_leaves_the_text_in_no_file(room):
    rng = np.random.default_rng(0)
    ids = {}
    for start in range(0, 1200, 100):
        texts = [
            f"zq{n}secret " + " ".join(f"w{w}" for w in rng.integers(9999, size=n % 90))
            for n in range(start, start + 100)
        ]
        items = [{"text": text, "speaker": f"zq{n}who", "source": f"zq{n}from"} for n, text in enumerate(texts, start)]
        ids |= {n: receipt.id for n, receipt in enumerate(room.remember_many(items), start)}
    room.remember(room.get(ids[7]).text + "!", speaker="zq7who", tags="again")
    for id in list(ids.values())[::5]:
        room.expire(id)
    gone = [7, *rng.permutation(1200)[:700].tolist()]
    for start in range(0, len(gone), 100):
        room.forget(*(ids[n] for n in gone[start : start + 100]))
        if start == 400:
            room.maintain()
    data = on_disk(room.folder)
    assert not [n for n in gone if f"zq{n}secret".encode() in data or f"zq{n}from".encode() in data]
    assert all(f"zq{n}secret".encode() in data for n in set(ids) - set(gone))


def test_forget_names_what_remains(room):
    turn = room.remember("I moved to the coast", kind="turn")
    old = room.remember("Lives inland", key="home")
    new = room.remember("Lives on the coast", key="home", source=turn.id)
    assert room.forget(new.id).remaining == (turn.id, old.id)
    assert room.get(old.id).status == "current"


def test_forget_before_spares_what_was_said_again_since(room):
    id = room.remember("Ines drinks oolong tea", at="2020-01-01").id
    room.remember("Ines drinks oolong tea")
    assert room.forget(before="2025-01-01").ids == ()
    assert room.recall("tea").text == "- [2020-01-01, confirmed 2026-06-01] Ines drinks oolong tea"
    assert room.forget(before="2027-01-01").ids == (id,)


def test_forgetting_a_turn_spares_a_fact_that_has_another_source(room):
    chat = room.session("chat")
    chat.push("user", "I prefer tabs for indentation.")
    [learned] = chat.commit().stored
    assert (
        room.remember("i prefer tabs for indentation", path=learned.path, speaker=room.get(learned.id).speaker).id
        == learned.id
    )
    assert room.forget(under="/sessions").remaining == (learned.id,)
    assert [hit.text for hit in room.recall("tabs").hits] == ["i prefer tabs for indentation"]
    assert b"I prefer" not in on_disk(room.folder)


@define(eq=False)
class Failing(HashEmbedder):
    @hookimpl
    def embed(self, texts):
        if any("boom" in text for text in texts):
            raise RuntimeError("out of memory")
        return HashEmbedder.embed(self, texts)


def test_a_failing_embedder_leaves_nothing_half_written(tmp_path):
    with Stillroom(tmp_path, config={"embedder": Failing()}) as room:
        with pytest.raises(PluginError, match=r"embedder.*out of memory"):
            room.remember_many([{"text": "fine"}, {"text": "boom"}])
        assert room.spaces() == []


def test_another_embedder_of_the_same_size_is_named(tmp_path):
    with Stillroom(tmp_path, config={"embedder": HashEmbedder("model-a")}) as room:
        id = room.remember("written with the first").id
    with Stillroom(tmp_path, config={"embedder": HashEmbedder("model-b")}) as room:
        for call in (room.remember, room.recall):
            with pytest.raises(ConfigError, match=r"model-a.*model-b"):
                call("anything")
        assert [memory.id for memory in room.memories()] == [id]


def test_every_id_works_in_get_and_forget(room):
    long = " ".join(f"Step {n} of the recipe needs ingredient number {n * 7}." for n in range(200))
    room.remember_many(
        [{"text": long}, {"text": "A short recipe", "id": "mine"}, {"text": "A short recipe", "id": "again"}]
    )
    assert room.get("again").id == "mine"
    for id in {hit.id for hit in room.recall("recipe").hits} | {memory.id for memory in room.memories()}:
        assert room.forget(room.get(id).id).ids == (id,)
    assert b"recipe" not in on_disk(room.folder)


def test_no_connection_is_attempted_and_threads_stay_flat(real_room, tmp_path, monkeypatch):
    real_room.remember("download the model if need be")
    attempts = []
    for target, name in ((socket.socket, "connect"), (socket, "getaddrinfo")):
        monkeypatch.setattr(target, name, lambda *arguments, **_: attempts.append(arguments) or 1 / 0)
    with Stillroom(tmp_path / "offline") as room:
        room.remember("first")
        threads = threading.active_count()
        for n in range(250):
            id = room.remember(f"Shelf {n % 20} holds box {n % 20}", kind="turn").id
            room.recall(f"box {n % 20}", limit=2)
            room.get(id)
            room.expire(id)
        assert (attempts, threading.active_count()) == ([], threads)


@pytest.mark.parametrize(
    ("item", "message"),
    [
        ({"text": " \n"}, "empty"),
        ({"text": None}, "missing"),
        ({"text": b"bytes"}, "must be text"),
        ({"text": "x" * (limits.TEXT + 1)}, "limit"),
        ({"text": "half \ud800"}, "Unicode"),
        ({"path": "/a/../b"}, "Bad path"),
        ({"path": "/a\nb"}, "Bad path"),
        ({"at": "03/02/2026"}, "not a date"),
        ({"at": "2026-04-01", "expires": "2026-01-01"}, "must be after"),
        ({"vector": [float("nan")] * 128}, "NaN"),
        ({"vector": [0] * 128}, "zeros"),
        ({"vector": [1, 2, 3]}, "3 dimensions"),
        ({"vector": "abc"}, "numbers"),
        ({"colour": "red"}, "Unknown argument 'colour'"),
        ({"kind": "link"}, "kind"),
        ({"id": "~head"}, "~"),
        ({"id": "taken"}, "taken by another text"),
        ({"importance": float("nan")}, "0 to 1"),
        ({"sensitivity": "secret"}, "personal"),
        ({"tags": [1]}, "tags"),
        ({"metadata": {"a": object()}}, "JSON"),
        ({"metadata": {"a": 2**70}}, "64 bits"),
        ({"tags": [AWS_KEY]}, "credential"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(room, item, message):
    room.remember("already here", id="taken")
    before = list(room.dump())
    with pytest.raises(InputError, match=message):
        room.remember_many([{"text": "a good one"}, {"text": "the bad one"} | item])
    assert list(room.dump()) == before


def test_credentials_reach_neither_the_embedder_nor_the_disk(tmp_path):
    seen = []

    @define(eq=False)
    class Spy(HashEmbedder):
        @hookimpl
        def embed(self, texts):
            seen.extend(texts)
            return HashEmbedder.embed(self, texts)

    with Stillroom(tmp_path, config={"embedder": Spy()}) as room:
        metadata = {"nested": [{"password": "hunter2hunter2"}], "note": AWS_KEY, "max_tokens": 1000000}
        metadata |= {"api_key": {"value": "hunter2 and more"}, "passwd": 8675309123, AWS_KEY: "v"}
        receipt = room.remember(f"Deploy with {AWS_KEY}", source=f"chat {AWS_KEY}", metadata=metadata)
        trace = room.recall(f"deploy {AWS_KEY}").trace
        assert "masked" in receipt.reason
        everything = repr((seen, trace, receipt)).encode() + on_disk(tmp_path)
        assert AWS_KEY.encode() not in everything
        assert b"hunter2" not in everything
        assert b"8675309123" not in everything
        assert {1000000, "v"} <= {
            value for value in room.get(receipt.id).metadata.values() if type(value) in (int, str)
        }
        assert room.recall("deploy", max_sensitivity="internal").hits == ()


def test_an_id_makes_a_retry_safe(room):
    items = [
        {"text": "ok", "kind": "turn", "id": "t1"},
        {"text": "Tea at four", "id": "f1"},
        {"text": "Tea at four", "id": "f2"},
    ]
    first, again = room.remember_many(items), room.remember_many(items)
    assert [receipt.id for receipt in first] == [receipt.id for receipt in again] == ["t1", "f1", "f1"]
    assert (room.count(), room.get("f1").confirmations) == (2, 1)


def test_a_merge_keeps_everything(room, clock):
    first = room.remember("Tea is at four", tags="a", expires="2026-06-02T12:00Z", sensitivity="internal")
    clock.advance(hours=1)
    assert room.remember("tea is at four.", tags="b", source="diary").id == first.id
    clock.advance(days=7)
    [hit] = room.recall("tea", tags="b").hits
    [wording] = room.get(first.id).wordings
    assert (hit.tags, hit.sensitivity, wording.text, wording.source) == (("a", "b"), 2, "tea is at four.", "diary")


def test_turns_are_never_merged(room):
    at = datetime(2026, 1, 1, tzinfo=UTC)
    receipts = room.remember_many([{"text": "yes", "kind": "turn", "at": at, "session": "s"}] * 3)
    assert [memory.id for memory in room.memories()] == [receipt.id for receipt in receipts]
    assert room.count() == 3


def test_one_room_serves_many_threads(room):
    failures = []

    def work(n):
        try:
            for step in range(15):
                id = room.remember(f"thread{n} step{step}", key=f"k{step % 3}", path=f"/t{n % 2}").id
                assert room.get(id).text == f"thread{n} step{step}"
                room.recall(f"step{step}")
        except Exception as error:  # noqa: BLE001
            failures.append(error)

    threads = [threading.Thread(target=work, args=(n,)) for n in range(6)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert failures == []
    assert room.stats().by_status == {"current": 6, "superseded": 84}


def test_a_closed_room_says_so(room):
    room.close()
    with pytest.raises(StoreError, match="closed"):
        room.remember("late")
