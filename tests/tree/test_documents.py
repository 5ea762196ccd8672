"""Writing, moving and removing documents."""

import json
import random
from contextlib import contextmanager

import pytest
from support.fakes import HashEmbedder

from stillroom import InputError, NotFoundError, Stillroom, StoreError
from stillroom.space import Shelf, Space

SECRET = "AKIA" + "Q7RZ2M4XW9TB5KDN"


def searchable(room):
    """The passages that a ranker would be shown."""
    return [d.preview for d in room.recall("kiln", budget=None).trace.decisions]


@pytest.mark.parametrize(
    "text", ["\ufeff# Title\r\n\r\nBody \t\r\n", "no end", "\n\n 茶 🎈\u2028\0x\r", "# Only a heading"]
)
def test_a_document_reads_back_byte_for_byte(room, text):
    room.write("/resources/a.md", text)
    assert room.read("viking://resources/a.md") == text


def test_a_credential_is_masked_in_the_document_and_its_passages(room):
    assert room.write("/deploy.md", f"# Key {SECRET}\n\nDeploy with {SECRET} today.\n").findings
    assert room.read("/deploy.md").endswith(" today.\n")
    assert SECRET not in json.dumps(list(room.dump()))


def test_the_earlier_version_can_be_read_found_and_restored(room, clock):
    first = room.write("/journal/tuesday.md", "The kiln was cold.")
    then = clock.now
    clock.advance(days=1)
    second = room.write("/journal/tuesday.md", "The kiln was hot.")
    assert (second.outcome, second.replaced) == ("updated", (first.id,))
    assert [each.id for each in room.history(second.id)] == [first.id, second.id]
    assert searchable(room) == ["The kiln was hot."]
    assert room.read("/journal/tuesday.md", as_of=then) == "The kiln was cold."
    assert [hit.text for hit in room.recall("kiln", as_of=then).hits] == ["The kiln was cold."]
    assert "cold" not in room.recall("kiln", include_expired=True).text
    clock.advance(days=1)
    room.restore(first.id)
    assert room.read("/journal/tuesday.md") == "The kiln was cold."
    assert searchable(room) == ["The kiln was cold."]


@pytest.mark.parametrize("seed", range(6))
def test_recall_and_read_agree_on_the_version_at_any_time(room, clock, seed):
    rng, ids, times = random.Random(seed), [], []
    for n in range(14):
        clock.advance(hours=1)
        step = rng.choice(["write", "write", "restore", "forget"]) if len(ids) > 1 else "write"
        if step == "write":
            ids.append(room.write("/log.md", f"The kiln reached {n} degrees.").id)
        elif step == "restore":
            room.restore(rng.choice(ids))
        else:
            room.forget(ids.pop(rng.randrange(len(ids))))
        times.append(clock.now)
        assert searchable(room) == [room.read("/log.md")]
    for moment in times:
        if moment >= min(room.get(id).at for id in ids):
            assert [hit.text for hit in room.recall("kiln", as_of=moment).hits] == [room.read("/log.md", as_of=moment)]


def test_a_rewrite_embeds_only_what_changed(tmp_path):
    text = "".join(f"# Part {n}\n\nGlaze number {n} needs a slow firing.\n\n" for n in range(12))
    with Stillroom(tmp_path, config={"embedder": HashEmbedder()}) as room:
        room.write("/glazes.md", text)
    with Stillroom(tmp_path, config={"embedder": (embedder := HashEmbedder())}) as room:
        room.write("/glazes.md", "# New\n\nAn opening.\n\n" + text.replace("number 7", "number seven"))
        assert embedder.embedded == 2
        assert "seven" in room.recall("glaze seven").hits[0].text


def test_the_same_text_again_adds_nothing_but_takes_new_labels(room):
    first = room.write("/a.md", "The kiln is new.")
    again = room.write("/a.md", "The kiln is new.", tags="pottery")
    assert (again.id, again.outcome) == (first.id, "duplicate")
    assert room.recall("kiln", tags="pottery").hits
    assert len(room.history(first.id)) == 1


def test_a_rewrite_keeps_the_sensitivity_unless_told(room):
    room.write("/plan.md", "Draft one.", sensitivity="internal")
    assert room.write("/plan.md", "Draft two.").sensitivity == 2
    limited = room.within(max_sensitivity="none")
    for attempt in (
        lambda: limited.read("/plan.md"),
        lambda: limited.rm("/plan.md"),
        lambda: limited.mv("/plan.md", "/b"),
    ):
        with pytest.raises(NotFoundError):
            attempt()
    with pytest.raises(InputError, match="taken"):
        limited.write("/plan.md", "Overwritten.")
    room.write("/plan.md", "Draft three.", sensitivity="none")
    assert limited.read("/plan.md") == "Draft three."


def test_documents_work_with_no_embedder(tmp_path):
    with Stillroom(tmp_path, config={"embedder": {"use": "none"}}) as room:
        room.write("/a.md", "The kiln is cold.")
        room.write("/a.md", "The kiln is hot.")
        assert searchable(room) == ["The kiln is hot."]


@pytest.mark.parametrize(
    "path", ["/", "/user", "/notes", "/notes/a.md/b.md", "/../x", "/a/./b", "a\\b", "", "file://x"]
)
def test_a_bad_path_is_refused(room, path):
    room.write("/notes/a.md", "Kept.")
    with pytest.raises(InputError):
        room.write(path, "Refused.")
    assert room.glob("**") == ["/notes", "/notes/a.md"]


@pytest.mark.parametrize("text", ["", " \n", b"bytes", "\ud800", "x" * 5_000_001], ids=range(5))
def test_a_bad_text_is_refused(room, text):
    with pytest.raises(InputError, match="The document"):
        room.write("/a.md", text)


def test_a_path_stays_in_its_space(room):
    room.within("pavel").write("/a.md", "His kiln.")
    assert room.ls() == room.grep("kiln") == room.glob("**") == []
    room.rm("/", recursive=True)
    assert room.within("pavel").read("/a.md") == "His kiln."


def test_a_move_keeps_ids_history_and_search(room):
    old = room.write("/drafts/a.md", "The kiln was cold.").id
    new = room.write("/drafts/a.md", "The kiln was hot.").id
    note = room.remember("Clay is in the shed", path="/drafts/deep").id
    room.remember("Not moved", path="/drafts2", id="stays")
    assert set(room.mv("/drafts", "/final").ids) == {old, new, note}
    assert room.glob("/final/**") == ["/final/deep", f"/final/deep/{note}", "/final/a.md"]
    assert [(hit.path, hit.text) for hit in room.recall("kiln", under="/final").hits] == [
        ("/final/a.md", "The kiln was hot.")
    ]
    assert room.get(old).status == "superseded"
    assert not [row for row in room.dump() if row.get("kind") == "link"]
    assert room.mv("/final/a.md", "/final/deep").destination == "/final/deep/a.md"
    room.mv(f"/final/deep/{note}", "/user/events")
    assert (room.get(note).path, room.get("stays").path) == ("/user/events", "/drafts2")


@pytest.mark.parametrize(
    ("source", "to"), [("/a/x.md", "/b/x.md"), ("/a", "/b"), ("/a", "/a/in"), ("/k", "/l"), ("/k", "/b/x.md")]
)
def test_a_move_never_overwrites(room, source, to):
    room.write("/a/x.md", "One.")
    room.write("/b/x.md", "Two.")
    room.remember("Port 80", path="/k", key="port")
    room.remember("Port 90", path="/l", key="port")
    before = list(room.dump())
    with pytest.raises(InputError):
        room.mv(source, to)
    assert list(room.dump()) == before


def test_rm_takes_every_version_and_asks_before_a_directory(room):
    ids = tuple(room.write("/a/x.md", text).id for text in ("One.", "Two."))
    with pytest.raises(InputError, match="recursive"):
        room.rm("/a")
    assert room.rm("/a/x.md").ids == ids
    with pytest.raises(NotFoundError):
        room.rm("/a/x.md")


@pytest.fixture
def fragile(tmp_path, monkeypatch):
    """A room whose writes have no transaction, and a call that makes them stop after some records."""
    with Stillroom(tmp_path / "fragile", config={"embedder": HashEmbedder()}) as room:
        left = [10**6]

        @contextmanager
        def writing(space):
            yield space._shelf(space.stages.store)

        def limited(method):
            def call(shelf, items):
                items = list(items)
                method(shelf, items[: left[0]])
                if len(items) > left[0]:
                    left[0] = 10**6
                    raise StoreError("The connection broke.")
                left[0] -= len(items)

            return call

        monkeypatch.setattr(Space, "writing", writing)
        monkeypatch.setattr(Shelf, "put", limited(Shelf.put))
        monkeypatch.setattr(Shelf, "delete", limited(Shelf.delete))
        room.write("/top/old/a.md", "# One\n\nA zeppelin.\n\n# Two\n\nAnother zeppelin.")
        room.write("/top/old/a.md", "# One\n\nThe last zeppelin.")
        room.remember("The zeppelin is moored", path="/top/old/deep")
        room.remember("The bicycle stays", path="/top")
        yield room, lambda records: left.__setitem__(0, records)


@pytest.mark.parametrize("records", range(6))
def test_a_removed_directory_is_nowhere_even_after_an_interrupted_try(fragile, records):
    room, stop_after = fragile
    stop_after(records)
    with pytest.raises(StoreError):
        room.rm("/top/old", recursive=True)
    room.rm("/top/old", recursive=True)
    views = [room.read("/top", tier) for tier in ("L0", "L1", "L2")]
    assert all("bicycle" in view for view in views)
    assert "zeppelin" not in str([views, room.recall("zeppelin").text, room.grep("zeppelin"), list(room.dump())])


@pytest.mark.parametrize("records", range(7))
def test_an_interrupted_move_shows_no_stale_version_and_can_be_finished(fragile, records):
    room, stop_after = fragile
    stop_after(records)
    with pytest.raises(StoreError):
        room.mv("/top/old", "/new")
    assert not room.grep("Another")
    room.mv("/top/old", "/new")
    assert [match.path for match in room.grep("last")] == ["/new/a.md"]
    assert {hit.path for hit in room.recall("zeppelin").hits} == {"/new/a.md", "/new/deep"}
