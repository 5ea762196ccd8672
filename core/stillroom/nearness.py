"""How near a new fact is to an earlier one, defined so that no batch size changes the answer.

Nearness is similarity plus overlap. Similarity is the cosine of two vectors rounded to 8 bits,
whose products a float32 sums exactly in any order. Overlap is the cosine of two sets of terms.
"""

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from stillroom.records import Record, Vectors

Codes = NDArray[np.int8]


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


def similarities(a: Codes, a_factors: Vectors, b: Codes, b_factors: Vectors) -> Vectors:
    """Return the similarity of each row of `a` with each row of `b`."""
    if not a.size or not b.size:
        return np.zeros((len(a), len(b)), np.float32)
    products: Vectors = a.astype(np.float32) @ b.astype(np.float32).T
    products *= a_factors[:, None]
    products *= b_factors
    return products


def overlaps(shared: Vectors, a_sizes: NDArray[np.integer], b_sizes: NDArray[np.integer]) -> Vectors:
    """Turn counts of shared terms into overlaps, in place, given each side's numbers of distinct terms."""
    shared *= 1 / np.sqrt(np.maximum(a_sizes, 1), dtype=np.float32)[:, None]
    shared *= 1 / np.sqrt(np.maximum(b_sizes, 1), dtype=np.float32)
    return shared


def best(scores: NDArray[np.floating] | NDArray[np.integer], count: int) -> NDArray[np.intp]:
    """Return the positions of the `count` highest scores, ascending. Later positions win ties."""
    if len(scores) <= count:
        return np.arange(len(scores))
    bar = np.partition(scores, -count)[-count]
    chosen = (scores >= bar).nonzero()[0]
    if extra := len(chosen) - count:
        return np.delete(chosen, (scores[chosen] == bar).nonzero()[0][:extra])
    return chosen
