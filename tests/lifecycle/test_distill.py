import random

import numpy as np
import pytest
from support.conversations import chatter
from support.fakes import HashEmbedder

from stillroom import InputError, Stillroom
from stillroom.text import count_tokens

NOTES = [message["text"] for message in chatter(50)]


def ids(result):
    return [chunk.id for chunk in result.chunks]


def test_fifty_in_eight_out_and_nothing_stored(room):
    result = room.distill(NOTES)
    assert (result.input_count, len(result.chunks), list(result.stages)) == (50, 8, ["embed", "cluster", "select"])
    assert result.stages["select"].tokens_out == sum(count_tokens(chunk.text) for chunk in result.chunks)
    assert result.stages["cluster"].tokens_in == result.input_tokens
    assert not room.folder.exists()


def test_the_best_scored_stands_for_its_repeats(room):
    given = [
        ("Tea is at four.", 0.2),
        ("Bins go out on Monday.", 0.5),
        ("tea is at four", 0.9),
        ("Tea is at four.", 0.1),
    ]
    result = room.distill({"text": text, "score": score, "url": "u"} for text, score in given)
    assert [(c.id, c.cluster, c.merged) for c in result.chunks] == [("2", 0, ("0", "3")), ("1", 1, ())]
    assert (result.cluster_count, result.chunks[0].metadata) == (2, {"url": "u"})


@pytest.mark.parametrize(
    "pair",
    [
        ("The request timeout is 30 seconds.", "The request timeout is 60 seconds."),
        ("Refunds are allowed after delivery.", "Refunds are not allowed after delivery."),
    ],
)
def test_chunks_that_disagree_both_survive(real_room, pair):
    assert real_room.distill(pair).text == "\n\n".join(pair)
    crowd = [pair[0], *NOTES[:20], pair[1]]
    assert set(pair) <= {chunk.text for chunk in real_room.distill(crowd).chunks}
    assert len(real_room.distill(pair, threshold=0.3).chunks) == 1


def test_the_configured_deduplicator_decides(tmp_path):
    embedder = HashEmbedder()
    chunks = [{"text": "a", "vector": [1, 0]}, {"text": "b", "embedding": [1, 0.1]}, {"text": "c", "vector": [0, 1]}]
    for use, expected in (("cosine", ["0", "2"]), ("guarded", ["0", "1", "2"])):
        with Stillroom(tmp_path, config={"embedder": embedder, "deduplicator": {"use": use}}) as room:
            assert sorted(ids(room.distill(chunks))) == expected
    assert embedder.embedded == 0


def test_a_repeat_in_a_crowd_of_look_alikes_is_still_shown_once(room):
    crowd = [{"text": f"Locker {n} is free.", "vector": [1, 0, n / 1e4], "score": 0.1} for n in range(40)]
    twins = [{"text": "Tea is at four.", "vector": [0, 1, 0]}, {"text": "tea is at four", "vector": [0, 1, 0.3]}]
    result = room.distill([*crowd, *(each | {"score": 1} for each in twins)], diversity=0)
    assert (ids(result)[0], result.chunks[0].merged, result.cluster_count, len(result.chunks)) == ("40", ("41",), 41, 8)


def test_it_works_without_an_embedder(tmp_path):
    with Stillroom(tmp_path, config={"embedder": {"use": "none"}}) as room:
        assert ids(room.distill(["Tea is at four.", "tea is at four", "Tea is at five."])) == ["0", "2"]


def test_diversity_can_be_set_for_one_call(room):
    vectors = [[1, 0], [1, 0.05], [0, 1]]
    chunks = [{"text": text, "vector": v, "score": s} for text, v, s in zip("abc", vectors, (1, 0.9, 0.1), strict=True)]
    assert ids(room.distill(chunks, limit=2, diversity=0)) == ["0", "1"]
    assert ids(room.distill(chunks, limit=2, diversity=0.9)) == ["0", "2"]


def test_a_query_orders_chunks_that_have_no_scores(room):
    assert ids(room.distill([*NOTES, "The spare key is in the shed."], query="spare key", limit=1)) == ["50"]


def test_each_stage_can_be_turned_off(room):
    chunks = NOTES[:10] * 2
    assert len(room.distill(chunks, select=False).chunks) == 10
    assert [chunk.text for chunk in room.distill(chunks, cluster=False, select=False).chunks] == chunks
    assert {chunk.text for chunk in room.distill(chunks, budget=120, compress=False).chunks} < set(chunks)


def test_the_cached_prefix_keeps_its_bytes_and_order(room):
    start = [
        {"text": " Rules. \n", "score": 0},
        {"text": " Rules. \n"},
        {"text": NOTES[1], "cache_control": "ephemeral"},
    ]
    results = [room.distill([*start, *rest], budget=150, limit=3) for rest in (NOTES[1:9], NOTES[20:], [])]
    for result in results:
        assert result.text[: result.prefix.characters] == "\n\n".join(chunk["text"] for chunk in start)
        assert result.text.count(NOTES[1]) == 1
    assert len({result.prefix for result in results}) == 1
    with pytest.raises(InputError, match="cache_control"):
        room.distill(start, budget=5)


def test_any_budget_holds(room):
    rng = random.Random(0)
    for budget in range(0, 400, 17):
        result = room.distill(rng.sample([*NOTES, "茶在柜子里。" * 80, "x" * 900], 12), budget=budget)
        assert (count_tokens(result.text) if result.text else 0) == result.tokens <= budget
        assert result.chunks or budget < 17


def test_nothing_in_nothing_out(room):
    assert room.distill([], budget=10).text == ""


@pytest.mark.parametrize(
    "chunks",
    [
        "one text",
        [3],
        [{"id": "a"}],
        [{"text": "a", "score": float("nan")}],
        [{"text": "a", "vector": [1, 0]}, {"text": "b", "vector": [1]}],
        [{"text": "a", "vector": np.zeros(3)}],
        ["a"] * 5001,
    ],
)
def test_bad_chunks_are_refused(room, chunks):
    with pytest.raises(InputError):
        room.distill(chunks)
