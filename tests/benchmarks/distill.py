"""Time `distill` against a bare scipy average linkage on the same vectors.

Run it on an idle machine: python tests/benchmarks/distill.py
"""

import random
import sys
import tempfile
from itertools import count
from statistics import median
from time import perf_counter

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from stillroom import Stillroom

DIMENSIONS = 1536
GROUP = 5
SEEDS = count()
WORDS = "ledger queue replica invoice gateway schema cache router tenant audit backup worker index token shard".split()


def sentence(rng):
    first, second, third = rng.sample(WORDS, 3)
    return f"The {first} service sends each {second} to the {third} within {rng.randrange(10**6)} seconds."


def chunks(size, layout, seed):
    """Return chunks that are all unrelated, or in groups of near vectors whose texts are copies or look-alikes.

    Each seed gives new texts, so that no run gains from a cache that an earlier one filled.
    """
    rng, noise = random.Random(seed), np.random.default_rng(seed)
    vectors = noise.standard_normal((size, DIMENSIONS))
    texts = [sentence(rng) for _ in range(size)]
    if layout != "unrelated":
        groups = np.arange(size) % (size // GROUP)
        vectors = vectors[groups] + 0.25 * noise.standard_normal(vectors.shape)
        texts = [texts[group] for group in groups]
    if layout == "look-alikes":
        texts = [f"{text.rsplit(' ', 2)[0]} {rng.randrange(10**6)} seconds." for text in texts]
    return [{"text": t, "vector": v, "score": rng.random()} for t, v in zip(texts, vectors.astype("f4"), strict=True)]


def measure(room, size, layout, runs, **options):
    """Return the median milliseconds of scipy, of the cluster and select stages, and of the whole call."""
    rows = []
    for _ in range(runs):
        given = chunks(size, layout, next(SEEDS))
        vectors = np.array([chunk["vector"] for chunk in given])
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        start = perf_counter()
        # Distances by one product of matrices: scipy's own are several times slower.
        linkage(squareform(np.maximum(1 - vectors @ vectors.T, 0), checks=False), "average")
        middle = perf_counter()
        stages = room.distill(given, **options).stages
        end = perf_counter()
        rows.append(((middle - start) * 1e3, sum(step.milliseconds for step in stages.values()), (end - middle) * 1e3))
    return [median(column) for column in zip(*rows, strict=True)]


def main(runs=21):
    print("chunks  layout       merged by     scipy ms  stages ms  ratio  whole call ms")
    with tempfile.TemporaryDirectory() as folder, Stillroom(folder, config={}) as room:
        for size in (50, 500):
            for layout in ("unrelated", "copies", "look-alikes"):
                for rule, options in (("deduplicator", {}), ("threshold", {"threshold": 0.15})):
                    scipy, stages, whole = measure(room, size, layout, runs, **options)
                    figures = f"{scipy:9.2f} {stages:10.2f} {stages / scipy:6.1f} {whole:14.2f}"
                    print(f"{size:6}  {layout:12} {rule:12} {figures}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
