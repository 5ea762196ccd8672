"""Plain top-k."""

from attrs import frozen

import stillroom
from stillroom.candidates import Search
from stillroom.errors import ConfigError
from stillroom.values import Query, Scored
from stillroom.view import View


@frozen(eq=False)
class Vector:
    """Returns the nearest memories, however far away they are."""

    @stillroom.hookimpl
    def rank(self, query: Query, view: View) -> list[Scored]:
        vector = view.embed(query.text)
        if vector is None:
            if not view.directories():
                return []
            raise ConfigError('The ranker "vector" needs an embedder. Configure one, or use the ranker "hybrid".')
        found = view.search(Search(vector=vector, limit=query.limit))
        rows = (-found.similarity).argsort(kind="stable")[: query.limit]
        return [
            Scored(record, score, {"vector": score}, own if own.any() else None)
            for record, score, own in zip(
                found.load(rows), found.similarity[rows].tolist(), found.vectors(rows), strict=True
            )
        ]
