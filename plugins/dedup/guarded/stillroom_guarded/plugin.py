"""The default deduplicator."""

from collections.abc import Sequence

from attrs import frozen

from stillroom import hookimpl
from stillroom.values import Pair


@frozen(eq=False)
class Guarded:
    """Merges texts with the same words in the same order."""

    @hookimpl
    def deduplicate(self, pairs: Sequence[Pair]) -> list[str | None]:
        return ["the same words" if _words(p.older.text) == _words(p.newer.text) else None for p in pairs]


def _words(text: str) -> list[str]:
    return text.rstrip(".。!！ \n").lower().split()
