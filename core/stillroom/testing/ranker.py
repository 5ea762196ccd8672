"""What every ranker must do."""

import inspect
import math
from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from attrs import Factory, define

from stillroom.filters import Filter
from stillroom.records import Entry, Record, Vectors, digest
from stillroom.store import Matches, Store
from stillroom.text import terms
from stillroom.values import Model, Query, Scored
from stillroom.view import View

NOW = datetime(2026, 6, 1, tzinfo=UTC)
MODEL = Model(name="terms", dimensions=256, baseline=0.0, scripts=("latin", "han", "other"))
NOTES = {
    "tea": ("/kitchen/drinks", "Oolong tea is brewed at ninety degrees."),
    "bike": ("/garage", "The bicycle chain needs oil."),
    "deep": ("/a1/b2/c3/d4", "The spare key hangs behind the mirror."),
    "shop": ("/shopping", "Buy oolong tea and lemons."),
    "park": ("/", "周末带孩子去公园放风筝。"),
}


def _embed(text: str) -> Vectors:
    """Sum a fixed random vector for each term."""
    parts = [np.random.default_rng(int(digest(term), 16)).standard_normal(256) for term in terms(text) or ("",)]
    total: Vectors = np.sum(parts, axis=0).astype(np.float32)
    return total / np.float32(np.linalg.norm(total))


@define(eq=False)
class _ListStore(Store):
    """One space, in memory."""

    kept: dict[str, Entry] = Factory(dict)

    def open(self, folder: Path) -> None:
        pass

    def put(self, space: str, entries: Sequence[Entry]) -> None:
        self.kept |= {entry.record.id: entry for entry in entries}

    def delete(self, space: str, ids: Collection[str]) -> None:
        self.kept = {id: entry for id, entry in self.kept.items() if id not in ids}

    def entries(self, space: str, where: Filter) -> Iterator[Entry]:
        return (entry for entry in self.kept.values() if where.matches(entry.record))

    def nearest(self, space: str, where: Filter, vector: Vectors, limit: int) -> Sequence[Entry]:
        found = [
            (entry, float(entry.vector @ vector)) for entry in self.entries(space, where) if entry.vector is not None
        ]
        return [entry for entry, _ in sorted(found, key=lambda each: -each[1])[:limit]]

    def matching(self, space: str, where: Filter, terms: Sequence[str], limit: int) -> Matches:
        every = list(self.entries(space, where))
        holders = [entry for entry in every if set(terms) & set(entry.terms)]
        holders.sort(key=lambda entry: -len(set(terms) & set(entry.terms)))
        return Matches(holders[:limit], [sum(term in entry.terms for entry in every) for term in terms], len(every))

    def spaces(self) -> list[str]:
        return ["space"] if self.kept else []


class RankerContract:
    """Subclass this, and override `plugin`. Set `reranks` if it only reorders an earlier ranker's answer."""

    reranks = False

    @pytest.fixture
    def plugin(self) -> Any:
        raise NotImplementedError

    def rank(self, plugin: Any, text: str, under: str = "/") -> list[Scored]:
        store, where = _ListStore(), Filter(under=under)
        for arrival, (id, (path, note)) in enumerate(NOTES.items()):
            record = Record(id=id, text=note, path=path, at=NOW, arrival=arrival)
            store.put("space", [Entry(record, terms(note), _embed(note))])
        given = {
            "query": Query(text=text, now=NOW, limit=10),
            "view": View(store, "space", where, MODEL, _embed, lambda step: None),
            "ranked": [Scored(record, 0.0) for record in store.records("space", where) if self.reranks],
        }
        ranked: list[Scored] = plugin.rank(**{name: given[name] for name in inspect.signature(plugin.rank).parameters})
        return ranked

    def kept(self, plugin: Any, text: str, under: str = "/") -> list[str]:
        return [each.record.id for each in self.rank(plugin, text, under) if not each.dropped]

    @pytest.mark.parametrize("id", NOTES)
    def test_finds_a_note_by_its_own_words_at_any_depth(self, plugin: Any, id: str) -> None:
        assert self.kept(plugin, NOTES[id][1])[0] == id

    def test_gives_each_candidate_once_and_the_best_first(self, plugin: Any) -> None:
        ranked = self.rank(plugin, "oolong tea")
        assert len({each.record.id for each in ranked}) == len(ranked) > 1
        scores = [each.score for each in ranked if not each.dropped]
        assert scores == sorted(scores, reverse=True)

    def test_signals_add_up_to_the_score(self, plugin: Any) -> None:
        for each in self.rank(plugin, "How is oolong tea brewed?"):
            assert sum(each.signals.values()) == pytest.approx(each.score, abs=1e-4)

    def test_stays_inside_the_view(self, plugin: Any) -> None:
        assert [each.record.id for each in self.rank(plugin, NOTES["tea"][1], "/shopping")] == ["shop"]

    def test_an_empty_view_gives_nothing(self, plugin: Any) -> None:
        assert self.rank(plugin, "oolong tea", "/nowhere") == []

    def test_answers_the_same_every_time(self, plugin: Any) -> None:
        first, _, again = (
            [(e.record.id, e.score, e.dropped) for e in self.rank(plugin, q)] for q in ("tea", "oil", "tea")
        )
        assert first == again

    @pytest.mark.parametrize(
        "text",
        ['"tea" AND (NOT *', "the of", "?!", "🎈", "[a-\\", "on 30 February", "tea " * 4000],
        ids=lambda text: text[:12],
    )
    def test_any_query_is_just_text(self, plugin: Any, text: str) -> None:
        assert all(math.isfinite(each.score) for each in self.rank(plugin, text))
