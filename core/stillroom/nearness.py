"""How near a new fact is to an earlier one, defined so that no batch size changes the answer.

Nearness is similarity plus overlap. Similarity is the cosine of two vectors rounded to 8 bits,
whose products a float32 sums exactly in any order. Overlap is the cosine of two sets of terms.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Self
from zlib import crc32

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from stillroom.candidates import Integers, stack
from stillroom.records import Entry, Record, Vectors

Codes = NDArray[np.int8]

_CELLS = 1 << 20
_PIECE = 100_000


@frozen
class Near:
    record: Record
    similarity: float
    overlap: float

    @property
    def order(self) -> tuple[float, int]:
        """Sorts the nearest first and, among equals, the latest."""
        return -(self.similarity + self.overlap), -self.record.arrival


def quantise(vectors: Vectors) -> tuple[Codes, Vectors]:
    """Return each row in 8 bits, and the factor that gives it length 1 again."""
    peak = np.abs(vectors).max(axis=1, keepdims=True, initial=1e-30)
    rounded = np.rint(vectors * (127 / peak))
    lengths = np.sqrt(np.einsum("ij,ij->i", rounded, rounded))
    return rounded.astype(np.int8), 1 / np.maximum(lengths, 1)


def products(codes: Codes, vector: Vectors) -> Vectors:
    """Multiply in pieces that stay in the cache, and that BLAS does not wake other threads for."""
    found = np.empty(len(codes), np.float32)
    step = max(_PIECE // len(vector), 1)
    for start in range(0, len(codes), step):
        np.dot(codes[start : start + step].astype(np.float32), vector, out=found[start : start + step])
    return found


def term_keys(terms: Iterable[str]) -> list[int]:
    """Return a 32-bit hash of each term."""
    return list(map(crc32, map(str.encode, terms)))


def spread(starts: NDArray[np.intp], ends: NDArray[np.intp]) -> NDArray[np.intp]:
    """Return the ranges from each start to its end, one after another."""
    sizes = ends - starts
    positions: NDArray[np.intp] = np.arange(sizes.sum()) + np.repeat(ends - sizes.cumsum(), sizes)
    return positions


@frozen(eq=False)
class Pool:
    """Facts laid out for comparison, a row each."""

    codes: Codes
    factors: Vectors
    sizes: Integers
    """How many distinct terms each row has."""
    arrival: Integers
    keys: Integers
    """The key of each term of each row, sorted; `holders` has the rows."""
    holders: Integers

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> Self:
        distinct = [set(entry.terms) for entry in entries]
        sizes = np.array(list(map(len, distinct)), np.int64)
        keys = np.array(term_keys(chain.from_iterable(distinct)), np.int64)
        order = keys.argsort()
        arrival = np.array([entry.record.arrival for entry in entries], np.int64)
        holders = np.repeat(np.arange(len(entries)), sizes)
        return cls(*quantise(stack([entry.vector for entry in entries])), sizes, arrival, keys[order], holders[order])

    def near(
        self, probes: "Pool", floors: Sequence[float], limit: int, eligible: NDArray[np.bool_] | None = None
    ) -> Iterator[list[tuple[int, float, float]]]:
        """Yield each probe's nearest rows, with their similarity and overlap.

        `eligible` is read afresh for each probe, so the caller may change it between them.
        """
        matrix = self.codes if len(floors) == 1 else self.codes.astype(np.float32)
        step = max(_CELLS // max(len(matrix), 1), 16)
        for start in range(0, len(floors), step):
            end = min(start + step, len(floors))
            # Within one batch, a fact is only compared with those before it.
            width = end if probes is self else len(matrix)
            overlap = self._overlaps(probes, start, end, width)
            if matrix.size and probes.codes.size:
                asked = probes.codes[start:end].astype(np.float32)
                similarity = products(self.codes, asked[0])[None] if len(floors) == 1 else asked @ matrix[:width].T
                similarity *= probes.factors[start:end, None]
                similarity *= self.factors[:width]
            else:
                similarity = np.zeros_like(overlap)
            passing = similarity + overlap >= np.array(floors[start:end], np.float32)[:, None]
            for n, passed in enumerate(passing):
                rows = (passed if eligible is None else passed & eligible[:width]).nonzero()[0]
                if len(rows) > limit:
                    nearness = similarity[n, rows].astype(np.float64) + overlap[n, rows]
                    close = nearness >= np.partition(nearness, -limit)[-limit]
                    rows = rows[close][np.lexsort((self.arrival[rows[close]], nearness[close]))[-limit:]]
                yield [(row, similarity.item(n, row), overlap.item(n, row)) for row in rows.tolist()]

    def _overlaps(self, probes: "Pool", start: int, end: int, width: int) -> Vectors:
        asked = (probes.holders >= start) & (probes.holders < end)
        first, last = self.keys.searchsorted(probes.keys[asked]), self.keys.searchsorted(probes.keys[asked], "right")
        rows = self.holders[spread(first, last)]
        cells = np.repeat((probes.holders[asked] - start) * width, last - first) + rows
        shared = np.zeros((end - start, width), np.float32)
        np.add.at(shared.reshape(-1), cells[rows < width], np.float32(1))
        shared *= 1 / np.sqrt(np.maximum(probes.sizes[start:end, None], 1), dtype=np.float32)
        shared *= 1 / np.sqrt(np.maximum(self.sizes[:width], 1), dtype=np.float32)
        return shared


def best(scores: NDArray[np.floating] | NDArray[np.integer], count: int) -> NDArray[np.intp]:
    """Return the positions of the `count` highest scores, ascending. Later positions win ties."""
    if len(scores) <= count:
        return np.arange(len(scores))
    bar = np.partition(scores, -count)[-count]
    chosen: NDArray[np.intp] = (scores >= bar).nonzero()[0]
    if extra := len(chosen) - count:
        return np.delete(chosen, (scores[chosen] == bar).nonzero()[0][:extra])
    return chosen
