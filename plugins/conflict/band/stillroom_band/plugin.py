"""The textbook conflict resolver."""

from collections.abc import Sequence

from attrs import frozen
from attrs.validators import ge, le

from stillroom import hookimpl, option
from stillroom.errors import ConfigError
from stillroom.records import Record
from stillroom.values import Pair, Verdict


@frozen(eq=False)
class Band:
    """Flags as rivals the facts within a band of cosine distance. It never supersedes."""

    low: float = option(0.15, "The least cosine distance at which facts are rivals.", validator=[ge(0), le(2)])
    high: float = option(0.35, "The cosine distance from which facts are left alone.", validator=[ge(0), le(2)])

    def __attrs_post_init__(self) -> None:
        if self.low > self.high:
            raise ConfigError(f"conflict: band's low ({self.low}) is above its high ({self.high}); swap them")

    @hookimpl
    def reach(self, records: Sequence[Record]) -> list[float]:
        # Nearness leaves out the model's baseline, so ask for more than the band itself.
        return [max(0.75 - self.high, 0.0)] * len(records)

    @hookimpl
    def resolve(self, pairs: Sequence[Pair], verdicts: Sequence[Verdict | None]) -> list[Verdict | None]:
        return [verdict or self._verdict(pair) for pair, verdict in zip(pairs, verdicts, strict=True)]

    def _verdict(self, pair: Pair) -> Verdict | None:
        if pair.similarity is not None and self.low <= (distance := max(1 - pair.similarity, 0)) < self.high:
            return Verdict("rivals", f"cosine distance {distance:.2f} is between {self.low} and {self.high}")
        return None
