"""The textbook deduplicator."""

from collections.abc import Sequence

from attrs import frozen
from attrs.validators import ge, le

from stillroom import hookimpl, option
from stillroom.records import Record
from stillroom.values import Pair


@frozen(eq=False)
class Cosine:
    """Merges by cosine distance alone, and so also merges many corrections and look-alikes."""

    threshold: float = option(0.15, "Merge texts whose cosine distance is below this.", validator=[ge(0), le(2)])

    @hookimpl
    def reach(self, records: Sequence[Record]) -> list[float]:
        # Nearness leaves out the model's baseline, which is below a half for any usable model.
        return [max(0.5 - self.threshold, 0.0)] * len(records)

    @hookimpl
    def deduplicate(self, pairs: Sequence[Pair]) -> list[str | None]:
        return [self._reason(pair) for pair in pairs]

    def _reason(self, pair: Pair) -> str | None:
        if pair.older.text == pair.newer.text:
            return "the same text"
        if pair.similarity is not None and (distance := max(1 - pair.similarity, 0)) < self.threshold:
            return f"cosine distance {distance:.2f} is below {self.threshold}"
        return None
