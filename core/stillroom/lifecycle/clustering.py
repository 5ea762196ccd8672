"""Grouping the chunks that say the same, and finding those that disagree."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from stillroom.neighbours import pair
from stillroom.records import Record, Vectors
from stillroom.stages import DEFAULT_REACH, Stages
from stillroom.text import terms
from stillroom.values import Model, Pair

_COMPARED = 2
"""How many of its nearest a chunk is compared with."""
_RIVAL = 0.6
"""The similarity from which two chunks may be about one thing."""


class Comparison:
    """Chunks by position, the best first."""

    def __init__(self, stages: Stages, records: Sequence[Record], vectors: Vectors | None, model: Model | None) -> None:
        self._stages, self._records, self._vectors, self._model = stages, records, vectors, model

    def leaders(self, frozen: int, threshold: float | None) -> list[int]:
        """Return, for each chunk, the one that stands for it. The first `frozen` stand for themselves.

        Each is compared with the leader itself, so a cluster cannot drift along a chain of near misses.
        """
        leaders = list(range(len(self._records)))
        if threshold is None and not self._stages.plugins.config["deduplicator"]:
            return leaders
        first: dict[str, int] = {}
        for n, record in enumerate(self._records):
            earlier = first.setdefault(record.text, n)
            leaders[n] = n if n < frozen else earlier
        if self._vectors is None:
            self._by_terms(leaders, frozen)
        elif threshold is None:
            self._by_deduplicator(self._vectors @ self._vectors.T, leaders, frozen)
        else:
            _by_distance(self._vectors @ self._vectors.T > 1 - threshold, leaders, frozen)
        return [leaders[leader] for leader in leaders]

    def rivals(self, chosen: Sequence[int], others: Sequence[int]) -> dict[int, int]:
        """Return, for each chosen chunk that has one, the nearest of the others if that one disagrees with it."""
        if self._vectors is None or not (chosen and others):
            return {}
        table = (self._vectors[chosen] @ self._vectors.T)[:, others]
        nearest = zip(chosen, table.argmax(axis=1).tolist(), table.max(axis=1).tolist(), strict=True)
        close = [(n, others[column], similarity) for n, column, similarity in nearest if similarity > _RIVAL]
        verdicts = [self._stages.resolve([self._pair(*each)])[0] for each in close]
        return {n: other for (n, other, _), verdict in zip(close, verdicts, strict=True) if verdict}

    def _pair(self, first: int, second: int, similarity: float | None) -> Pair:
        return pair(self._records[first], self._records[second], similarity, self._model)

    def _by_deduplicator(self, table: Vectors, leaders: list[int], frozen: int) -> None:
        calls = self._stages.plugins.calls("deduplicator", "reach")
        floor = min((min(call(records=self._records)) for call in calls), default=DEFAULT_REACH)
        np.fill_diagonal(table, -1)
        crowded = (table.max(axis=1) >= floor).nonzero()[0].tolist()
        for n in crowded:
            if n < max(frozen, 1):
                continue
            row = table[n, :n]
            for _ in range(_COMPARED if leaders[n] == n else 0):
                other = int(row.argmax())
                if (similarity := float(row[other])) < floor:
                    break
                if self._stages.deduplicate([self._pair(other, n, similarity)])[0]:
                    leaders[n] = other
                    break
                row[other] = -1
            if leaders[n] != n:
                table[n:, n] = -1

    def _by_terms(self, leaders: list[int], frozen: int) -> None:
        first: dict[frozenset[str], int] = {}
        for n, record in enumerate(self._records):
            other = first.setdefault(frozenset(terms(record.text)), n)
            if other != n == leaders[n] and n >= frozen and self._stages.deduplicate([self._pair(other, n, None)])[0]:
                leaders[n] = other


def _by_distance(close: NDArray[np.bool_], leaders: list[int], frozen: int) -> None:
    np.fill_diagonal(close, False)
    for n in np.flatnonzero(close.any(axis=1)).tolist():
        if leaders[n] == n:
            for other in close[n].nonzero()[0].tolist():
                if other > n and other >= frozen and leaders[other] == other:
                    leaders[other] = n
