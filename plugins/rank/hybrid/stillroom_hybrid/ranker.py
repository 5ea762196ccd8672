"""The default ranker."""

from attrs import frozen

import stillroom
from stillroom.candidates import Search, rarity
from stillroom.text import script, terms
from stillroom.values import Query, Scored
from stillroom.view import View


@frozen(eq=False)
class Hybrid:
    """Adds closeness of meaning to the share of the query's terms that a memory holds."""

    floor: float = stillroom.option(0.25, "The lowest score worth showing.")

    @stillroom.hookimpl
    def rank(self, query: Query, view: View) -> list[Scored]:
        wanted = tuple(dict.fromkeys(terms(query.text)))
        vector = view.embed(query.text)
        found = view.search(Search(vector=vector, terms=wanted, limit=max(query.limit, 30)))
        weights = rarity(found.frequencies, found.total)
        words = (found.counts > 0) @ weights / max(weights.sum(), 1e-6)
        meaning = found.similarity
        if view.model and script(query.text) not in view.model.scripts:
            meaning = meaning * 0.1
        scores = words + meaning
        rows = (-scores).argsort(kind="stable")[: query.limit + 3]
        bar = max(self.floor, 0.5 * scores.max(initial=0))
        return [
            Scored(
                record,
                float(scores[row]),
                {"meaning": float(meaning[row]), "words": float(words[row])},
                own if own.any() else None,
                "" if scores[row] >= bar else "not relevant enough",
            )
            for row, record, own in zip(rows, found.load(rows), found.vectors(rows), strict=True)
        ]
