"""What every deduplicator must do."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

import pytest

from stillroom.records import EPOCH, Record
from stillroom.values import Pair

AWKWARD = ("?", '"', "🎈", "a", "的", "is not", "Đào sống ở Huế", "x" * 5000, "1," * 2000, "the tea and " * 2000)


def pair(older: str, newer: str, similarity: float | None = None) -> Pair:
    """Return two facts a day apart, under a model whose baseline is 0."""
    second = Record(id="newer", text=newer, at=EPOCH + timedelta(days=1), arrival=2)
    return Pair(Record(id="older", text=older, arrival=1), second, similarity, similarity)


def mixed_pairs() -> list[Pair]:
    """Return repeats, updates, strangers and awkward texts, with and without vectors."""
    texts = [
        ("The kettle is new.", "The kettle is new.", 1.0),
        ("The limit is 5 files.", "The limit is now 9 files.", 0.8),
        ("茶在柜子里。", "茶现在放在抽屉里。", 0.7),
        ("The kettle is new.", "Herons nest in colonies.", 0.02),
        *((text, other, 0.5) for text, other in zip(AWKWARD, AWKWARD[1:] + AWKWARD[:1], strict=True)),
        *((text, text + " now", 0.9) for text in AWKWARD),
    ]
    return [pair(older, newer, each) for older, newer, similarity in texts for each in (similarity, None)]


def check_reach(plugin: Any, records: Sequence[Record]) -> None:
    if hasattr(plugin, "reach"):
        asked = plugin.reach(records=records)
        assert asked == [plugin.reach(records=[record])[0] for record in records]
        assert all(0 <= each <= 2 for each in asked)


class DeduplicatorContract:
    """Subclass this, and override `plugin`."""

    @pytest.fixture
    def plugin(self) -> Any:
        raise NotImplementedError

    def test_answers_each_pair_as_it_would_alone(self, plugin: Any) -> None:
        pairs = mixed_pairs()
        reasons = plugin.deduplicate(pairs=pairs)
        assert reasons == [plugin.deduplicate(pairs=[each])[0] for each in pairs]
        assert all(reason is None or (isinstance(reason, str) and reason) for reason in reasons)
        assert plugin.deduplicate(pairs=[]) == []

    @pytest.mark.parametrize("similarity", [1.0, None])
    def test_merges_a_text_with_itself(self, plugin: Any, similarity: float | None) -> None:
        assert all(plugin.deduplicate(pairs=[pair(text, text, similarity) for text in ("茶在柜子里。", *AWKWARD)]))

    @pytest.mark.parametrize("similarity", [0.02, None])
    def test_keeps_unrelated_texts_apart(self, plugin: Any, similarity: float | None) -> None:
        assert plugin.deduplicate(pairs=[pair("The kettle is new.", "Herons nest in colonies.", similarity)]) == [None]

    def test_does_not_care_which_came_first(self, plugin: Any) -> None:
        pairs = mixed_pairs()
        turned = [pair(each.newer.text, each.older.text, each.similarity) for each in pairs]
        assert list(map(bool, plugin.deduplicate(pairs=pairs))) == list(map(bool, plugin.deduplicate(pairs=turned)))

    def test_asks_a_reach_for_each_record(self, plugin: Any) -> None:
        check_reach(plugin, [each.newer for each in mixed_pairs()])
