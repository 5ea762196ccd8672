"""Running each config on each case, and resuming where a run stopped."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from attrs import frozen

from stillroom import StillroomError
from stillroom_compare import archive, embeddings
from stillroom_compare.cases import UNDATED, Case, Data, Question
from stillroom_compare.marking import Result
from stillroom_compare.metrics import Protocol
from stillroom_compare.progress import Bar
from stillroom_compare.scratch import filled, quiet
from stillroom_compare.setups import Setup

_WARM_UP = Case(
    "warm-up",
    {str(n): {"text": f"The limit is {n} files.", "at": UNDATED} for n in (5, 9)},
    [Question(id="limit", query="What is the limit?")],
)


@frozen
class Run:
    id: str
    setup: Setup
    results: list[Result]
    resumed: int
    """How many of its cases an earlier command had finished."""


@frozen
class Bench:
    archive: archive.Archive
    cache: sqlite3.Connection
    protocol: Protocol

    def run(self, data: Data, setups: Sequence[Setup], *, fresh: bool = False) -> list[Run]:
        for setup in setups:
            self.try_out(setup)
        return [self._run(data, setup, fresh) for setup in setups]

    def try_out(self, setup: Setup) -> None:
        """Make a faulty config fail before any long work, and load its plugins outside the timings."""
        try:
            with filled(_WARM_UP, setup, self.cache, self.protocol, quiet) as scratch:
                scratch.results(setup, quiet)
        except StillroomError as error:
            raise type(error)(f"{setup.name}: {error}") from error

    def _run(self, data: Data, setup: Setup, fresh: bool) -> Run:
        id = self.archive.begin(setup, data, self.protocol, fresh=fresh)
        sizes = [len(case.notes) + len(case.pairs) + len(case.questions) for case in data.cases]
        results, resumed = [], 0
        with Bar(setup.name, sum(sizes)) as bar:
            for case, size in zip(data.cases, sizes, strict=True):
                if found := self.archive.load(id, case.name):
                    resumed += 1
                    bar.advance(size)
                else:
                    with filled(case, setup, self.cache, self.protocol, bar.advance) as scratch:
                        found = scratch.results(setup, bar.advance)
                    self.archive.save(id, case.name, found)
                results += found
        return Run(id, setup, results, resumed)


@contextmanager
def bench(results: Path, protocol: Protocol) -> Iterator[Bench]:
    """Open the results file, and the embeddings beside it."""
    with archive.opened(results) as kept, embeddings.opened(results.with_name(f"{results.name}.embeddings")) as cache:
        yield Bench(kept, cache, protocol)
