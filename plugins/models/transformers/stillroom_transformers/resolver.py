"""The `transformers` conflict resolver."""

from collections.abc import Sequence

from attrs import frozen
from attrs.validators import ge, le

from stillroom import hookimpl, option
from stillroom.errors import ConfigError
from stillroom.records import Record
from stillroom.text import script, terms
from stillroom.values import Pair, Verdict
from stillroom_transformers.loading import Loaded

_RIVALS = Verdict("rivals", "an inference model finds that they contradict each other")


@frozen(eq=False)
class NliResolver(Loaded):
    """Links as rivals the near pairs that no earlier resolver settled, if each contradicts the other.

    Such models also take look-alikes for contradictions. So it never supersedes, and leaves to `rules` the pairs
    that are worded alike or that name different people or things.
    """

    model: str = option("cross-encoder/nli-deberta-v3-xsmall", "An NLI cross-encoder: a hub name or a folder.")
    scripts: tuple[str, ...] = option(("latin",), "Which of `latin`, `han` and `other` the model reads.")
    threshold: float = option(0.9, "The least chance of a contradiction, both ways.", validator=[ge(0), le(1)])
    closeness: float = option(0.25, "Pairs less close than this, from 0 to 1, are not read.", validator=[ge(0), le(1)])
    overlap: float = option(
        0.4, "Pairs that share more of their terms, from 0 to 1, are not read.", validator=[ge(0), le(1)]
    )
    depth: int = option(2, "How many of a new fact's neighbours are read.", validator=ge(1))

    @hookimpl
    def reach(self, records: Sequence[Record]) -> list[float]:
        return [self.closeness] * len(records)

    @hookimpl
    def resolve(self, pairs: Sequence[Pair], verdicts: Sequence[Verdict | None]) -> list[Verdict | None]:
        return [
            verdict or (_RIVALS if n < self.depth and self._contradicts(pair) else None)
            for n, (pair, verdict) in enumerate(zip(pairs, verdicts, strict=True))
        ]

    def _contradicts(self, pair: Pair) -> bool:
        old, new = pair.older.text, pair.newer.text
        if pair.closeness is not None and pair.closeness < self.closeness:
            return False
        if script(old) not in self.scripts or script(new) not in self.scripts:
            return False
        before, after = set(terms(old)), set(terms(new))
        if len(before & after) > self.overlap * (len(before) * len(after)) ** 0.5:
            return False
        if _names(old) - after and _names(new) - before:
            return False
        return self._chance(new, old) >= self.threshold and self._chance(old, new) >= self.threshold

    def _chance(self, premise: str, hypothesis: str) -> float:
        with self._using("conflict", "CrossEncoder", self.model) as model:
            labels = {name.lower(): index for index, name in model.config.id2label.items()}
            if "contradiction" not in labels:
                raise ConfigError(f"[conflict] model = {self.model!r} has no contradiction label. Choose an NLI model.")
            [chances] = model.predict([(premise, hypothesis)], apply_softmax=True, show_progress_bar=False)
            return float(chances[labels["contradiction"]])


def _names(text: str) -> set[str]:
    """Return the terms of the capitalized words, but for stop words."""
    capitalized = {term for word in text.split() if word[0].isupper() for term in terms(word)}
    return capitalized.intersection(terms(text))
