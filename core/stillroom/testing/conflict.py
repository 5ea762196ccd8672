"""What every conflict resolver must do."""

from typing import Any

import pytest

from stillroom.records import EPOCH
from stillroom.testing.deduplicator import AWKWARD, check_reach, mixed_pairs, pair
from stillroom.values import Query, Verdict


class ConflictContract:
    """Subclass this, and override `plugin`."""

    @pytest.fixture
    def plugin(self) -> Any:
        raise NotImplementedError

    def test_gives_one_repeatable_answer_for_each_pair(self, plugin: Any) -> None:
        pairs = mixed_pairs()
        verdicts = plugin.resolve(pairs=pairs, verdicts=[None] * len(pairs))
        assert len(verdicts) == len(pairs)
        assert all(each is None or (each.relation in ("replaces", "rivals") and each.reason) for each in verdicts)
        assert verdicts == plugin.resolve(pairs=pairs, verdicts=[None] * len(pairs))
        assert plugin.resolve(pairs=[], verdicts=[]) == []

    @pytest.mark.parametrize("similarity", [0.02, None])
    def test_leaves_unrelated_facts_alone(self, plugin: Any, similarity: float | None) -> None:
        pairs = [pair("The kettle is new.", "Herons nest in colonies.", similarity)]
        assert plugin.resolve(pairs=pairs, verdicts=[None]) == [None]

    def test_keeps_an_earlier_resolvers_supersession(self, plugin: Any) -> None:
        earlier = Verdict("replaces", "said so")
        pairs = [pair("The limit is 5 files.", "The limit is now 9 files.", 0.8)]
        assert plugin.resolve(pairs=pairs, verdicts=[earlier]) == [earlier]

    def test_quotes_neither_text_in_a_reason(self, plugin: Any) -> None:
        """A reason is kept with the link, which can outlive a forgotten fact."""
        pairs = [pair("The door code is 48213.", "The door code is now 90577.", 0.8)]
        reasons = [each.reason for each in plugin.resolve(pairs=pairs, verdicts=[None]) if each]
        assert not any(value in reason for reason in reasons for value in ("48213", "90577"))

    def test_arbitrates_each_pair_for_any_query(self, plugin: Any) -> None:
        if not hasattr(plugin, "arbitrate"):
            pytest.skip("This resolver leaves the newer rival first.")
        pairs = mixed_pairs()
        for text in ("What is the limit?", *AWKWARD):
            answers = plugin.arbitrate(query=Query(text=text, now=EPOCH, limit=5), pairs=pairs)
            assert [type(answer) for answer in answers] == [bool] * len(pairs)

    def test_asks_a_reach_for_each_record(self, plugin: Any) -> None:
        check_reach(plugin, [each.newer for each in mixed_pairs()])
