"""Finding each new fact's neighbours: earlier live facts in its directory, from its speaker."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from stillroom.filters import Filter
from stillroom.nearness import Near, Pool
from stillroom.records import Entry, Record, micros
from stillroom.space import Shelf
from stillroom.stages import Stages
from stillroom.text import script
from stillroom.values import Model, Pair

MOST = 8


class Neighbours:
    """Gives a fact in a batch the neighbours that it would have had if written alone."""

    def __init__(self, shelf: Shelf, stages: Stages, facts: Sequence[Entry]) -> None:
        self._peers: dict[tuple[str, str], _Peers] = {}
        reach = stages.reach([entry.record for entry in facts]) if facts else None
        baseline = (shelf.model and shelf.model.baseline) or 0.0
        groups = defaultdict(list)
        for entry, asked in zip(facts, reach or (), strict=False):
            # With no vector, overlap is all there is, and it makes half of the usual nearness.
            floor = asked / 2 if entry.vector is None else asked + baseline
            groups[entry.record.path, entry.record.speaker].append((entry, floor))
        for group, members in groups.items():
            self._peers[group] = _Peers(shelf, [entry for entry, _ in members], [floor for _, floor in members])

    def of(self, fact: Record) -> list[Near]:
        """Return the next fact's neighbours, nearest first. Ask once for each fact, in order."""
        return self._peers[fact.path, fact.speaker].next() if self._peers else []

    def admit(self, fact: Record) -> None:
        """Let later facts find the one last asked about, which was stored."""
        if self._peers:
            self._peers[fact.path, fact.speaker].admit(fact)


class _Peers:
    def __init__(self, shelf: Shelf, entries: list[Entry], floors: list[float]) -> None:
        first = entries[0].record
        self._where = Filter(
            kinds=("fact",),
            paths=(first.path,),
            speaker=first.speaker,
            live_at=micros(shelf.now),
            max_sensitivity=shelf.ceiling,
        )
        self._stored = shelf.store.neighbours(shelf.name, self._where, entries, floors, MOST)
        self._records = [entry.record for entry in entries]
        self._eligible = np.zeros(len(entries), bool)
        self._position = -1
        self._earlier: Iterator[list[tuple[int, float, float]]] = iter([[]])
        if len(entries) > 1:
            pool = Pool.of(entries)
            self._earlier = pool.near(pool, floors, MOST, self._eligible)

    def next(self) -> list[Near]:
        self._position += 1
        found = [Near(self._records[row], similarity, overlap) for row, similarity, overlap in next(self._earlier)]
        return sorted(found + self._stored[self._position], key=lambda near: near.order)[:MOST]

    def admit(self, fact: Record) -> None:
        self._records[self._position] = fact
        self._eligible[self._position] = self._where.matches(fact)


def pair(first: Record, second: Record, similarity: float | None, model: Model | None) -> Pair:
    """Put two records in order of time, with what their similarity means under this model."""
    if (first.said, first.arrival) > (second.said, second.arrival):
        first, second = second, first
    if similarity is None or model is None:
        return Pair(first, second, similarity)
    readable = script(first.text) in model.scripts and script(second.text) in model.scripts
    return Pair(first, second, similarity, model.closeness(similarity) if readable else None)
