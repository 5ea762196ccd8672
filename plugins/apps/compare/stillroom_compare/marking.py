"""Marking what a filled store does with a case's pairs and questions, as `metrics` defines it."""

from collections.abc import Callable, Iterable, Mapping
from math import log2
from statistics import fmean
from typing import Any

from attrs import Factory, frozen

from stillroom import Context, Hit, Receipt, Stillroom
from stillroom_compare.cases import Case, Pair, Question
from stillroom_compare.metrics import Protocol

_TRACED = 20


@frozen(kw_only=True)
class Result:
    """One config's marks for one question, one pair, or the writing of one case."""

    case: str
    kind: str
    item: str
    marks: dict[str, float]
    category: str = ""
    query: str = ""
    reply: str = ""
    trace: list[dict[str, Any]] = Factory(list)


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _dcg(grades: Iterable[float]) -> float:
    return sum(grade / log2(rank + 1) for rank, grade in enumerate(grades, 1))


class Marker:
    def __init__(
        self,
        room: Stillroom,
        case: Case,
        receipts: Mapping[str, Receipt],
        protocol: Protocol,
        timer: Callable[[], float],
    ) -> None:
        self._room, self._case, self._receipts, self._protocol, self._timer = room, case, receipts, protocol, timer
        self._texts = {r.id: case.notes[id]["text"] for id, r in receipts.items() if r.outcome != "duplicate"}

    def pair(self, pair: Pair) -> Result:
        first, second = self._receipts[pair.first], self._receipts[pair.second]
        linked, is_update = first.id in (*second.replaced, *second.rivals), pair.relation == "update"
        marks = {"right_merges" if pair.relation == "same" else "wrong_merges": float(first.id == second.id)}
        marks |= {"conflict_precision": float(is_update)} if linked else {}
        marks |= {"conflict_recall": float(linked)} if is_update else {}
        said = " → ".join(self._case.notes[id]["text"] for id in (pair.first, pair.second))
        category = f"{pair.relation} {pair.category}".strip()
        outcome = f"{second.outcome}: {second.reason}"
        return Result(
            case=self._case.name, kind="pair", item=pair.id, marks=marks, category=category, query=said, reply=outcome
        )

    def question(self, question: Question) -> Result:
        protocol, evidence = self._protocol, self._stored(question)
        start = self._timer()
        main = self._room.recall(question.query, budget=protocol.budget)
        marks = {"recall_ms": (self._timer() - start) * 1e3}
        for budget in protocol.budgets:
            reply = main if budget == protocol.budget else self._room.recall(question.query, budget=budget)
            marks[f"tokens@{budget}"] = reply.tokens
            if question.evidence or question.answers:
                marks[f"kept@{budget}"] = self._kept(question, evidence, reply)
        if question.evidence:
            marks |= self._ranking(question, evidence)
        elif not question.answers:
            marks["noise"] = float(bool(main.text))
        if question.stale:
            marks["stale"] = float(self._is_stale(question, main))
        trace = [
            {
                "text": each.preview,
                "outcome": each.outcome,
                "reason": each.reason,
                "score": each.score,
                "signals": {name: round(float(part), 2) for name, part in each.signals.items()},
                "is_evidence": self._memory(each.id) in evidence.values(),
            }
            for each in main.trace.decisions[:_TRACED]
        ]
        about = {"case": self._case.name, "item": question.id, "category": question.category, "query": question.query}
        return Result(kind="question", marks=marks, reply=main.text, trace=trace, **about)

    def _stored(self, question: Question) -> dict[str, str]:
        """Return the id under which each piece of evidence can be found. One that was merged away has none."""
        stored = {}
        for id in question.evidence:
            if receipt := self._receipts.get(id):
                said = (self._case.notes[id]["text"], *question.answers)
                if any(_squeezed(each) in _squeezed(self._texts[receipt.id]) for each in said):
                    stored[id] = receipt.id
        return stored

    def _memories(self, hits: Iterable[Hit]) -> list[str]:
        """Return the distinct memories that these hits are, or are passages of."""
        return list(dict.fromkeys(self._memory(hit.id) for hit in hits))

    def _memory(self, id: str) -> str:
        return id if id in self._texts else self._room.get(id).id

    def _ranking(self, question: Question, stored: Mapping[str, str]) -> dict[str, float]:
        depth = self._protocol.depth
        ranked, first = (
            self._memories(self._room.recall(question.query, budget=None, limit=n).hits) for n in (depth, 1)
        )
        grades = {memory: question.evidence[id] for id, memory in stored.items()}
        best = _dcg(sorted(question.evidence.values(), reverse=True)[:depth])
        return {
            "right_first": float(any(memory in grades for memory in first[:1])),
            f"ndcg@{depth}": _dcg(grades.get(memory, 0) for memory in ranked[:depth]) / best,
            **{
                f"recall@{k}": fmean(stored.get(id) in ranked[:k] for id in question.evidence)
                for k in self._protocol.ks
            },
        }

    def _kept(self, question: Question, stored: Mapping[str, str], reply: Context) -> float:
        text = _squeezed(reply.text)
        if question.answers:
            return float(any(_squeezed(answer) in text for answer in question.answers))

        def holds(id: str) -> bool:
            note = self._case.notes.get(id)
            if note and note.get("kind") == "document":
                return stored.get(id) in self._memories(reply.hits)
            return note is not None and _squeezed(note["text"]) in text

        return fmean(map(holds, question.evidence))

    def _is_stale(self, question: Question, reply: Context) -> bool:
        lead = _squeezed(reply.text)
        for id in question.evidence:
            lead = lead.partition(_squeezed(self._case.notes[id]["text"]))[0]
        return any(_squeezed(self._case.notes[id]["text"]) in lead for id in question.stale)
