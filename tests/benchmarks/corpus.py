"""Text that nothing was tuned to: the docstrings of whatever Python code is installed."""

import random
import re
import sysconfig
from collections import defaultdict
from functools import cache
from itertools import islice, pairwise
from pathlib import Path
from statistics import median
from time import perf_counter
from zlib import crc32

import numpy as np

from stillroom.text import terms

DIMENSIONS = 384
_DOCSTRING = re.compile(r'"""(.*?)"""', re.DOTALL)
_SENTENCE = re.compile(r"\b[A-Z][a-z]* (?:[\w,'-]+ ){4,28}[\w-]+\.")


def sentences(count):
    """Return up to this many distinct real sentences, shuffled."""

    def found():
        seen = set()
        for root in (sysconfig.get_path("stdlib"), sysconfig.get_path("purelib")):
            for file in sorted(Path(root).rglob("*.py")):
                for docstring in _DOCSTRING.findall(file.read_text("utf-8", "ignore")):
                    fresh = dict.fromkeys(
                        each for each in _SENTENCE.findall(" ".join(docstring.split())) if each not in seen
                    )
                    seen.update(fresh)
                    yield from fresh

    chosen = list(islice(found(), count))
    random.Random(0).shuffle(chosen)
    return chosen


class Notes:
    """Any number of notes, strung together from real pairs of words. A vector is the sum of its terms' vectors."""

    def __init__(self, seed=0):
        self._random = random.Random(seed)
        self._next = defaultdict(list)
        for sentence in sentences(15_000):
            words = ["", *sentence.split(), ""]
            for word, following in pairwise(words):
                self._next[word].append(following)

    def text(self):
        words = [self._random.choice(self._next[""])]
        while len(words) < 25 and (word := self._random.choice(self._next[words[-1]])):
            words.append(word)
        return " ".join(words) if len(words) > 7 else self.text()

    def item(self, n, directory=None):
        text = self.text()
        return {"text": text, "vector": vector(text), "path": f"/notes/{n % 50 if directory is None else directory}"}

    def fill(self, room, start, end, directory=None):
        """Write these notes, by default to fifty directories in turn. Return the seconds spent in Stillroom."""
        batches = ([self.item(n, directory) for n in range(at, min(at + 5000, end))] for at in range(start, end, 5000))
        return sum(seconds(room.remember_many, batch) for batch in batches)


def vector(text):
    return sum(map(_term_vector, terms(text)))


@cache
def _term_vector(term):
    return np.random.default_rng(crc32(term.encode())).standard_normal(DIMENSIONS, np.float32)


def seconds(call, *arguments, **options):
    start = perf_counter()
    call(*arguments, **options)
    return perf_counter() - start


def milliseconds(call, inputs):
    return median(seconds(call, each) for each in inputs) * 1e3
