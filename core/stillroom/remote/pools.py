"""Search by terms, on an engine that can only filter on a list of them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from heapq import nlargest

import numpy as np

from stillroom.candidates import rarity
from stillroom.remote.engine import Table
from stillroom.remote.layout import HALVING_LENGTH, AnyOf, AtMost, Clause
from stillroom.remote.tables import LOTS, Tables

POOL = 1000


def best_holders(
    tables: Tables, table: Table, clauses: Sequence[Clause], terms: Sequence[str], total: int, limit: int
) -> tuple[list[str], list[int]]:
    """Return the ids that best hold these terms, and each term's frequency, from at most four pools.

    If one pool holds every row with any of the terms, both are exact. Otherwise a random sample gives
    estimates, the rarest terms get a pool of their own, and so do the next two together.
    """
    size = max(POOL, 2 * limit)
    wanted = set(terms)
    held: defaultdict[str, set[str]] = defaultdict(set)
    lengths: dict[str, int] = {}

    def fill(*more: Clause) -> tuple[Counter[str], bool]:
        rows = tables.some(table, [*clauses, *more], ("id", "terms"), size)
        pairs = {(row["id"], term) for row in rows for term in wanted.intersection(row.get("terms", ()))}
        for id, term in pairs:
            held[id].add(term)
        lengths.update((row["id"], len(row.get("terms", ()))) for row in rows)
        return Counter(term for _, term in pairs), len(rows) < size

    counts, complete = fill(AnyOf("terms", terms))
    frequency = {term: counts[term] for term in terms}
    if not complete:
        share = min(1, 0.8 * size / max(total, 1))
        sample, _ = fill(AnyOf("terms", terms), AtMost("lot", int(share * LOTS)))
        frequency = {term: min(total, max(counts[term], round(sample[term] / share))) for term in terms}
        ordered = sorted(terms, key=frequency.__getitem__)
        cut = int(np.searchsorted(np.cumsum([frequency[term] for term in ordered]), 0.7 * size))
        counts, complete = fill(AnyOf("terms", ordered[:cut]))
        frequency.update(
            {term: counts[term] if complete else max(counts[term], frequency[term]) for term in ordered[:cut]}
        )
        if len(common := ordered[cut:]) > 1:
            fill(AnyOf("terms", common[:1]), AnyOf("terms", common[1:2]))
    frequencies = list(frequency.values())
    weight = dict(zip(terms, rarity(np.array(frequencies), total).tolist(), strict=True))
    scores = {id: sum(map(weight.__getitem__, sorted(held[id]))) / (HALVING_LENGTH + lengths[id]) for id in held}
    return nlargest(limit, scores, key=lambda id: (scores[id], id)), frequencies
