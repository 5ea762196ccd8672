"""Measure a session's cacheable share, the cost of a push as it grows, and the default extractor.

Run it on an idle machine: python tests/benchmarks/sessions.py
The embedder is a stand-in, since a model would add the same time to every push.
"""

import sys
import tempfile
from pathlib import Path
from statistics import mean, median
from time import perf_counter

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.conversations import cacheable_share, chatter
from support.fakes import HashEmbedder
from support.labelled_turns import score

from stillroom import Stillroom
from stillroom_cues.extractor import Cues


def caching(room):
    for budget in (1000, 2000, 4000, 8000):
        share = cacheable_share(room.session(f"cached {budget}", budget), chatter(500))
        print(f"budget {budget}: {share:.1%} of tokens cacheable over 500 turns")


def pushing(room):
    for budget in (4000, 10**6):
        sessions = {size: room.within(f"{budget} {size}").session("timed", budget) for size in (100, 10_000)}
        timings = {size: [] for size in sessions}
        for size, session in sessions.items():
            session.push_many(chatter(size))
        for message in chatter(100, seed=1):
            for size, session in sessions.items():
                start = perf_counter()
                session.push(**message)
                timings[size].append((perf_counter() - start) * 1e3)
        for size, times in timings.items():
            print(f"budget {budget}, after {size} messages: median {median(times):.2f} ms, mean {mean(times):.2f} ms")


def extracting(_):
    result = score(Cues(), "held_out.txt")
    print(f"{result.turns} held-out turns, {result.labels} labels, {result.facts} facts")
    print(f"precision {result.precision:.3f}, recall {result.recall:.3f}, {len(result.misfiled)} in another directory")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Stillroom(folder, config={"embedder": HashEmbedder()}) as opened:
        for part in (caching, pushing, extracting):
            if part.__name__ in (sys.argv[1:] or [part.__name__]):
                part(opened)
