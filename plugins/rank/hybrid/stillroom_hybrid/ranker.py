"""The default ranker: one search, a weighted sum of signals, and a cut."""

from functools import cached_property
from math import log

import numpy as np
from attrs import field, fields, frozen
from attrs.validators import ge, le

import stillroom
from stillroom.candidates import Search
from stillroom.records import Record, Vectors
from stillroom.text import script
from stillroom.values import Query, Scored
from stillroom.view import View
from stillroom_hybrid import matching, wording
from stillroom_hybrid.directories import Directories
from stillroom_hybrid.matching import Signals
from stillroom_hybrid.question import Question, read
from stillroom_hybrid.weights import Weights

_AROUND = 2
_NEAR_MISSES = 3
_SPARE = 5
"""Candidates past the limit, since versions and repeats will collapse."""
_LEXICAL_FLOOR = 0.75
_FOREIGN = 0.5
"""What a memory's vector counts for if the model cannot read most of its text."""
_NAME_IN_CONTEXT = 0.25
_ABOVE_SOURCE = 0.5
_PASSAGE_CONTEXT = 0.25
"""A passage stands on its own far more than a turn does."""
_TOPICAL = frozenset(
    {
        "meaning",
        "words",
        "identifier",
        "verbatim",
        "directory",
        "nearby_words",
        "nearby_meaning",
        "word_forms",
        "examples",
    }
)
"""The signals that can show a memory to be on the query's topic. The others only order those that are."""


@frozen(eq=False)
class Shortlist:
    """The best candidates by the signals that need no record, with all their signals, unweighted."""

    records: list[Record]
    vectors: Vectors
    signals: Signals
    weights: dict[str, float]
    floor: float


@frozen(eq=False, kw_only=True)
class Hybrid(Weights):
    """Ranks by meaning, words, speaker, dates, directory and the turns around a turn."""

    candidates: int = stillroom.option(
        40, "How many memories to fetch by vector, and how many by words.", validator=[ge(1), le(1000)]
    )
    floor: float = stillroom.option(2.9, "The points that a memory needs from the signals of its topic.")
    spread: float = stillroom.option(
        5.0, "How many points a fact or a passage may lie below the best hit.", validator=ge(0)
    )
    turn_spread: float = stillroom.option(9.0, "The same for a turn, whose score is less sure.", validator=ge(0))
    _directories: Directories = field(init=False, factory=Directories, repr=False)

    @stillroom.hookimpl
    def rank(self, query: Query, view: View) -> list[Scored]:
        question = read(query, view)
        shortlist = self.shortlist(query, question, view)
        return self._cut(shortlist, question, query.limit + _SPARE) if shortlist else []

    def shortlist(self, query: Query, question: Question, view: View) -> Shortlist | None:
        readable = view.model is None or script(question.topic) in view.model.scripts
        # Even a vector that means little fetches what was said during a span.
        vector = view.embed(question.topic) if readable or question.times else None
        size = max(self.candidates, query.limit)
        during = matching.span(question.times)
        found = view.search(Search(vector=vector, terms=question.terms, limit=size, around=_AROUND, during=during))
        if not len(found):
            return None

        share = matching.shares(question, found)
        signals = matching.lexical(question, found, share)
        weights, floor = self._weights, self.floor * _chance(found.total)
        if sighted := readable and np.count_nonzero(found.similarity):
            meaning = matching.meaning(found, view.model)
            signals = {"meaning": meaning} | signals | matching.verbatim(question, found, meaning)
        else:
            weights, floor = self._lexical_weights, floor * _LEXICAL_FLOOR
            view.note(
                "Ranked without vectors: " + ("there are none." if readable else "the model cannot read this script.")
            )
        if (directory := self._directories.signal(question, found, share)) is not None:
            signals["directory"] = directory
        if sequential := np.count_nonzero(found.place):
            nearby, previous = matching.surroundings(question, found, share, signals)
            signals |= nearby

        totals = np.dot([weights[name] for name in signals], list(signals.values()))
        # Of equals, the latest comes first.
        rows = totals.argsort(kind="stable")[::-1][: size + _SPARE]
        if not sequential and not query.boost_tags:
            bar = max(totals[rows[0]] - self.spread, 0 if question.open else floor)
            rows = rows[: min(np.count_nonzero(totals >= bar) + _NEAR_MISSES, query.limit + _SPARE)]
        records = found.load(rows)
        vectors = found.vectors(rows) if sighted else np.zeros((len(rows), 0), np.float32)
        chosen = {name: values[rows] for name, values in signals.items()}
        if (
            sighted
            and view.model
            and (foreign := [n for n, each in enumerate(records) if script(each.text) not in view.model.scripts])
        ):
            chosen["meaning"][foreign] *= _FOREIGN
        if query.boost_tags:
            chosen["tags"] = np.array(
                [any(tag in query.boost_tags for tag in each.tags) for each in records], np.float32
            )
        if sequential:
            chosen |= wording.signals(question, share, records, vectors)
            chosen["reply"] = wording.replies(found, previous[rows], matching.match(signals))
            context = np.array([1 if each.kind == "turn" else _PASSAGE_CONTEXT for each in records], np.float32)
            chosen |= {name: chosen[name] * context for name in (*nearby, "reply")}
            if "name" in chosen:
                chosen["name"] = chosen["name"] * np.where(chosen["fact"], 1, _NAME_IN_CONTEXT)
        return Shortlist(records, vectors, chosen, weights, floor)

    def _cut(self, shortlist: Shortlist, question: Question, limit: int) -> list[Scored]:
        """Return at most `limit` candidates worth showing, best first, and then the nearest misses."""
        records, names = shortlist.records, list(shortlist.signals)
        weights = np.array([shortlist.weights[name] for name in names])
        parts = (np.array(list(shortlist.signals.values())).T * weights).tolist()
        signals = [{name: part for name, part in zip(names, row, strict=True) if part} for row in parts]
        scores = [sum(row, 0.0) for row in parts]
        _lift_facts(records, signals, scores)

        relevant = _relevant(shortlist, question, signals)
        with_vector = shortlist.vectors.any(axis=1).tolist()
        kept: list[Scored] = []
        missed: list[Scored] = []
        for n in sorted(range(len(records)), key=scores.__getitem__, reverse=True):
            spread = self.turn_spread if records[n].kind == "turn" else self.spread
            dropped = ""
            if not relevant[n]:
                dropped = "not relevant enough"
            elif kept and scores[n] < kept[0].score - spread:
                dropped = "far below the best"
            if not dropped or len(missed) < _NEAR_MISSES:
                vector = shortlist.vectors[n] if with_vector[n] else None
                (missed if dropped else kept).append(Scored(records[n], scores[n], signals[n], vector, dropped))
            if len(kept) == limit:
                break
        return kept + missed

    @cached_property
    def _weights(self) -> dict[str, float]:
        return {each.name: getattr(self, each.name) for each in fields(Weights)}

    @cached_property
    def _lexical_weights(self) -> dict[str, float]:
        """Without vectors, words take over their weight, so that scores keep their scale."""
        return self._weights | {
            "words": self.words + self.meaning,
            "directory": self.directory + self.meaning,
            "nearby_words": self.nearby_words + self.nearby_meaning,
        }


def _chance(total: int) -> float:
    """Scale the floor: the fewer memories there are, the less likely one is to fit by accident."""
    return min(0.7 + 0.05 * log(total + 1), 1)


def _relevant(shortlist: Shortlist, question: Question, signals: list[dict[str, float]]) -> list[bool]:
    """Tell which records have to do with the query."""
    floor = shortlist.floor
    topical = [sum([part for name, part in each.items() if name in _TOPICAL]) for each in signals]
    if not question.names and not question.times:
        return [points >= floor for points in topical]
    # The right speaker or date is enough where no topic is given, and helps a turn once the topic is known to be there.
    setting = [each.get("date", 0) + (each.get("speaker", 0) if question.names else 0) for each in signals]
    if question.open:
        return [points + 2 * more >= floor for points, more in zip(topical, setting, strict=True)]
    known = bool(question.names) or max(topical) >= floor
    return [
        points + (more if known and record.kind == "turn" else 0) >= floor
        for record, points, more in zip(shortlist.records, topical, setting, strict=True)
    ]


def _lift_facts(records: list[Record], signals: list[dict[str, float]], scores: list[float]) -> None:
    """Raise each fact above the turn that it was taken from."""
    turns = {record.id: score for record, score in zip(records, scores, strict=True) if record.kind == "turn"}
    for n, record in enumerate(records if turns else ()):
        if record.kind == "fact" and record.source in turns and turns[record.source] >= scores[n]:
            signals[n]["source"] = turns[record.source] + _ABOVE_SOURCE - scores[n]
            scores[n] += signals[n]["source"]
