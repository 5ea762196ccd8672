"""The default path against the bare model, and the approximate search against an exact one, on real embeddings."""

import argparse
import tempfile
from statistics import fmean, median

import numpy as np
from benchmarks.corpus import seconds, sentences

from stillroom import Stillroom
from stillroom.filters import Filter
from stillroom_onnx.embedder import OnnxEmbedder
from stillroom_sqlite.store import Sqlite

ASKED, BATCH, RACED = 200, 500, 3000


def bulk(bare, texts, kind, directories):
    items = [{"text": text, "kind": kind, "path": f"/{n % directories}"} for n, text in enumerate(texts)]
    ours = theirs = 0
    with tempfile.TemporaryDirectory() as scratch, Stillroom(scratch) as room:
        room.remember("warm up")
        for start in range(0, len(items), BATCH):
            ours += seconds(room.remember_many, items[start : start + BATCH])
            theirs += seconds(bare.embed, texts[start : start + BATCH], "document")
    return ours / theirs


def recall(room, bare, queries, **options):
    rounds = [(seconds(room.recall, query, **options), seconds(bare.embed, [query], "query")) for query in queries]
    ours, theirs = (median(each) * 1e3 for each in zip(*rounds, strict=True))
    print(f"Recall with {options}: {ours:.2f} ms; bare model {theirs:.2f} ms; goal {1.6 * theirs + 1:.2f} ms")


def main(folder, size):
    texts = sentences(size + ASKED)
    queries, texts = texts[:ASKED], texts[ASKED:]
    bare = OnnxEmbedder()
    bare.embed(["warm up"], "query")
    with Stillroom(folder) as room:
        if not room.count():
            room.remember_many({"text": text, "path": f"/{n % 50}"} for n, text in enumerate(texts))
        for kind, directories in (("fact", 1), ("fact", 50), ("turn", 1)):
            ratio = bulk(bare, texts[:RACED], kind, directories)
            print(f"Importing {RACED:,} {kind}s into {directories} directories: {ratio:.2f} times the bare model")
        room.recall("warm up")
        short = [" ".join(query.split()[:10]) for query in queries]
        recall(room, bare, short[0::2], budget=1000)
        recall(room, bare, short[1::2], limit=10)
        store = Sqlite().open_store(room.folder)
    entries = list(store.entries("default", Filter(kinds=("fact",))))
    matrix, kept = np.stack([entry.vector for entry in entries]), []
    for vector in bare.embed(queries + short, "query"):
        found = {entry.record.id for entry in store.nearest("default", Filter(), vector, 50)}
        kept += [entries[row].record.id in found for row in np.argsort(-(matrix @ vector))[:10]]
    print(f"Of the exact top 10 among {len(entries):,}, the search keeps {fmean(kept):.1%}")
    store.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", type=int, nargs="?", default=10_000)
    parser.add_argument("--folder", help="keep the filled store here, and reuse it")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(options.folder or scratch, options.size)
