"""The CPU time of each local model on one thread. Needs the `transformers` extra."""

import os
import time

os.environ["OMP_NUM_THREADS"] = "1"

from stillroom.records import Record
from stillroom.values import Pair
from stillroom_onnx.embedder import OnnxEmbedder
from stillroom_transformers.embedder import TransformersEmbedder
from stillroom_transformers.ranker import CrossEncoderRanker
from stillroom_transformers.resolver import NliResolver

QUERY = "Which pier does the ferry to Turku leave from?"
TURNS = [
    f"Ines: I checked again, and from week {n} the ferry to Turku leaves from the north pier, so we should set off "
    "a good deal earlier than we did last summer."
    for n in range(30)
]
PAIR = Pair(Record(id="a", text="Nadia eats meat every day."), Record(id="b", text="Nadia is a strict vegetarian."))


def report(name, work, repeats=10):
    start = time.process_time()
    work()
    loaded = time.process_time()
    for _ in range(repeats):
        work()
    print(f"{name}: {(time.process_time() - loaded) / repeats * 1e3:.0f} ms (first call {loaded - start:.1f} s)")


def main():
    onnx, multilingual = OnnxEmbedder(threads=1), TransformersEmbedder()
    ranker, resolver = CrossEncoderRanker(), NliResolver()
    report("onnx, a query", lambda: onnx.embed([QUERY], "query"))
    report("onnx, 30 turns", lambda: onnx.embed(TURNS, "document"))
    report("multilingual, a query", lambda: multilingual.embed([QUERY], "query"))
    report("multilingual, 30 turns", lambda: multilingual.embed(TURNS, "document"), 3)
    report("cross-encoder, 30 turns", lambda: ranker._relevance(QUERY, TURNS), 3)
    report("NLI, a pair both ways", lambda: resolver.resolve([PAIR], [None]))


if __name__ == "__main__":
    main()
