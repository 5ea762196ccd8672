"""Versions from end to end, with a stand-in model, the real one, and none."""

from datetime import UTC, datetime, timedelta

import pytest
from support.fakes import HashEmbedder

from stillroom import Stillroom
from stillroom.errors import InputError

EMBEDDERS = {"fake": {"embedder": HashEmbedder()}, "real": {}, "none": {"embedder": {"use": "none"}}}


@pytest.fixture(params=EMBEDDERS)
def room(request, tmp_path, clock):
    with Stillroom(tmp_path / "memory", config=EMBEDDERS[request.param], clock=clock) as opened:
        yield opened


def month(number):
    return datetime(2026, number, 1, tzinfo=UTC)


def tell(room, *texts, **fields):
    return [room.remember(text, at=month(n), **fields).id for n, text in enumerate(texts, 1)]


def found(room, query, **fields):
    return [hit.text for hit in room.recall(query, **fields).hits]


def history(room, id):
    return [memory.text for memory in room.history(id)]


def test_a_denial_is_current(room):
    _, new = tell(room, "Nadia likes olives", "Nadia does not like olives")
    assert found(room, "Does Nadia like olives?") == ["Nadia does not like olives"]
    assert history(room, new) == ["Nadia likes olives", "Nadia does not like olives"]


def test_a_switch_is_current_and_dated(room):
    tell(room, "I indent with tabs", "I switched to spaces for indentation")
    assert room.recall("How should I indent this?").text == (
        "- [current since 2026-02-01] I switched to spaces for indentation"
    )


def test_two_facts_about_one_place_both_stay(room):
    ids = tell(room, "Farid works at Lumen Mills", "Farid runs the Lumen Mills chess club")
    assert [room.get(id).status for id in ids] == ["current", "current"]


@pytest.mark.parametrize(
    "texts",
    [
        ("Teo lives in Porto", "Teo lives in Ghent", "Teo lives in Turku"),
        ("Teo lives in Porto", "Teo moved to Ghent", "Teo has moved to Turku"),
        ("Teo lives in Porto.", "Teo now lives in Ghent.", "Teo relocated to Turku."),
        ("特奥住在波尔图。", "特奥搬到根特了。", "特奥现在住在图尔库。"),
    ],
)
def test_a_chain_of_moves(room, texts):
    ids = tell(room, *texts)
    assert found(room, texts[0]) == [texts[2]]
    assert found(room, texts[0], as_of=month(1)) == [texts[0]]
    assert history(room, ids[2]) == list(texts)


def test_going_back_is_no_duplicate(room):
    ids = tell(room, "Teo lives in Porto", "Teo lives in Ghent", "Teo lives in Porto")
    assert [room.get(id).status for id in ids] == ["superseded", "superseded", "current"]


def test_a_back_dated_fact_displaces_nothing(room):
    room.remember("Teo lives in Ghent", at=month(3))
    room.remember("Teo lives in Porto", at=month(1))
    assert found(room, "Where does Teo live?") == ["Teo lives in Ghent"]


def test_directories_and_speakers_keep_facts_apart(room):
    receipts = [
        room.remember("The default branch is main", path="/projects/a"),
        room.remember("The default branch is trunk", path="/projects/b"),
        room.remember("I like tabs", speaker="Ines"),
        room.remember("I like tabs", speaker="Pavel"),
    ]
    assert len({receipt.id for receipt in receipts}) == 4
    assert {room.get(receipt.id).status for receipt in receipts} == {"current"}


def test_a_lasting_restatement_outlives_the_expiry(room, clock):
    first = room.remember("The side gate is locked", expires=clock.now + timedelta(days=1))
    assert room.remember("the side gate is locked.").id == first.id
    clock.advance(days=7)
    assert found(room, "Is the side gate locked?") == ["The side gate is locked"]


def test_forgetting_a_middle_version(room):
    ids = tell(room, "Teo lives in Porto", "Teo lives in Ghent", "Teo lives in Turku")
    room.forget(ids[1])
    assert found(room, "Teo lives in Ghent") == ["Teo lives in Turku"]
    assert history(room, ids[2]) == ["Teo lives in Porto", "Teo lives in Turku"]


def test_forgetting_the_newest_version_brings_back_the_last(room):
    room.forget(tell(room, "Teo lives in Porto", "Teo lives in Ghent")[1])
    assert found(room, "Where does Teo live?") == ["Teo lives in Porto"]


def test_expiring_the_newest_version_brings_back_nothing(room):
    room.expire(tell(room, "Teo lives in Porto", "Teo lives in Ghent")[1])
    assert found(room, "Where does Teo live?") == []


def test_a_fact_valid_for_a_while(room):
    room.remember("The pool is closed for repairs", at=month(1), expires=month(4))
    assert found(room, "Is the pool closed?", as_of=month(2)) == ["The pool is closed for repairs"]
    assert found(room, "Is the pool closed?", as_of=month(6)) == []
    with pytest.raises(InputError):
        room.remember("The pool is closed", at=month(4), expires=month(1))


def test_rivals_are_marked_settled_and_reopened(room):
    old, new = tell(room, "Farid works at Lumen Mills", "Farid works at Ostra")
    assert room.recall("Where does Farid work?").text.splitlines() == [
        "- [2026-02-01, latest] Farid works at Ostra",
        "- [2026-01-01, may be outdated] Farid works at Lumen Mills",
    ]
    for settle, statuses in [
        (lambda: room.supersede(old, new), ["superseded", "current"]),
        (lambda: room.supersede(new, old), ["current", "superseded"]),
        (lambda: room.keep_both(old, new), ["current", "current"]),
    ]:
        settle()
        assert ([room.get(id).status for id in (old, new)], room.conflicts()) == (statuses, [])
        room.reopen(old, new)
        assert len(room.conflicts()) == 1


def test_losing_the_newer_rival_ends_the_dispute(room):
    old, new = tell(room, "Farid works at Lumen Mills", "Farid works at Ostra")
    room.expire(new)
    assert room.get(old).status == "current"
