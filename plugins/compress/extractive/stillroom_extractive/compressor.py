"""Keeps the sentences that matter most, whole and in order."""

from collections.abc import Sequence
from math import log

from attrs import frozen

from stillroom import hookimpl
from stillroom.values import TokenCounter

_WEIGHT = 7.8
"""Points for a sentence of the best text over one of a worthless text."""
_SIZE = 0.5
_MERIT_BESIDE_A_QUERY = 0.2
_FAR_BETTER = 3.0


@frozen(eq=False)
class Extractive:
    """Chooses sentences by the query or, without one, by how central and specific they are. Gaps are marked.

    If the one sentence that matters is too long, it is returned as it is, for the core to cut.
    """

    @hookimpl
    def compress(self, text: str, tokens: int, query: str | None, count: TokenCounter) -> str:
        return text if count(text) <= tokens else self.apportion([text], [1.0], [0], tokens, query, count)[0]

    @hookimpl
    def apportion(
        self,
        texts: Sequence[str],
        weights: Sequence[float],
        fees: Sequence[int],
        tokens: int,
        query: str | None,
        count: TokenCounter,
    ) -> list[str]:
        # Most processes shorten nothing, and need not compile the cues.
        from stillroom_extractive.excerpts import Excerpts
        from stillroom_extractive.scoring import Sentence, fits, merits
        from stillroom_extractive.units import units

        parts = [units(text) for text in texts]
        sentences = [Sentence(part, owner, n) for owner, own in enumerate(parts) for n, part in enumerate(own)]
        if tokens <= 0 or not sentences:
            return [""] * len(texts)
        sizes = [count(each.text.rstrip(" ")) for each in sentences]
        scores = merits(sentences)
        if query and any(fit := fits(sentences, query)):
            scores = [
                own + _MERIT_BESIDE_A_QUERY * merit - _SIZE * log(n + 5)
                for own, merit, n in zip(fit, scores, sizes, strict=True)
            ]
        scores = [score + _WEIGHT * weights[each.owner] for score, each in zip(scores, sentences, strict=True)]
        ranked = sorted(range(len(sentences)), key=lambda n: -scores[n])
        # Of a text's sentences that are the same, one stands for all.
        distinct = {(sentences[n].owner, sentences[n].text.strip()): n for n in reversed(ranked)}
        order = sorted(distinct.values(), key=lambda n: (-scores[n], n))
        excerpts = Excerpts(parts, fees, tokens, count)
        excerpts.fill((sentences[n].owner, sentences[n].number, sizes[n]) for n in order)
        kept = next((n for n in order if sentences[n].number in excerpts.kept[sentences[n].owner]), None)
        if kept is None or scores[order[0]] - scores[kept] > _FAR_BETTER:
            best = sentences[order[0]]
            return [best.text.strip() if owner == best.owner else "" for owner in range(len(texts))]
        return excerpts.texts()
