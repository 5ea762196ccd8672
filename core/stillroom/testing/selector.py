"""What every selector must do."""

from random import Random
from typing import Any

import pytest
from attrs import evolve

from stillroom.records import Record
from stillroom.testing.samples import direction
from stillroom.values import Scored


def same_text(first: Scored, second: Scored) -> bool:
    return first.record.text == second.record.text


def chosen(answer: list[Scored]) -> list[str]:
    return [each.record.id for each in answer if not each.dropped]


class SelectorContract:
    """Subclass this, and override `plugin`."""

    @pytest.fixture
    def plugin(self) -> Any:
        raise NotImplementedError

    @pytest.fixture(params=["with vectors", "without vectors", "with some vectors"])
    def candidates(self, request: pytest.FixtureRequest) -> list[Scored]:
        """Unrelated candidates, best first, some with scores below zero."""
        random = Random(0)
        every = {"with vectors": 1, "with some vectors": 2}.get(request.param)
        return [
            Scored(
                Record(id=str(n), text=f"word{n} other{n}"),
                5.0 - n,
                {"signal": 5.0 - n},
                direction(random, 64) if every and n % every == 0 else None,
            )
            for n in range(12)
        ]

    @pytest.mark.parametrize("limit", [0, 1, 5, 100])
    def test_returns_every_candidate_with_the_chosen_first(
        self, plugin: Any, candidates: list[Scored], limit: int
    ) -> None:
        answer = plugin.select(candidates=candidates, limit=limit, same=same_text)
        assert {e.record.id: (e.score, e.signals) for e in answer} == {
            e.record.id: (e.score, e.signals) for e in candidates
        }
        assert [not each.dropped for each in answer] == [n < limit for n in range(len(candidates))]

    def test_keeps_the_best_first(self, plugin: Any, candidates: list[Scored]) -> None:
        assert chosen(plugin.select(candidates=candidates, limit=3, same=same_text))[0] == "0"

    def test_folds_a_repeat_and_fills_its_place(self, plugin: Any, candidates: list[Scored]) -> None:
        candidates.insert(1, evolve(candidates[0], record=evolve(candidates[0].record, id="again")))
        ids = chosen(plugin.select(candidates=candidates, limit=12, same=same_text))
        assert len(ids) == 12
        assert "again" not in ids

    def test_folds_nothing_that_is_not_the_same(self, plugin: Any, candidates: list[Scored]) -> None:
        twins = [candidates[0], evolve(candidates[0], record=evolve(candidates[0].record, id="twin"))]
        assert chosen(plugin.select(candidates=twins, limit=2, same=lambda first, second: False)) == ["0", "twin"]

    def test_takes_no_candidates(self, plugin: Any) -> None:
        assert plugin.select(candidates=[], limit=5, same=same_text) == []
