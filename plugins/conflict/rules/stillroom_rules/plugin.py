"""The default conflict resolver."""

import re
from collections.abc import Sequence

from attrs import frozen

from stillroom import hookimpl
from stillroom.text import terms
from stillroom.values import Pair, Query, Verdict

_CHANGE = re.compile(r"\b(?:now|not|no longer|switched|moved|changed|lives? in)\b|现在|不再|改")


@frozen(eq=False)
class Rules:
    """Links facts that share most of their terms."""

    @hookimpl
    def resolve(self, pairs: Sequence[Pair], verdicts: Sequence[Verdict | None]) -> list[Verdict | None]:
        return [verdict or _verdict(pair) for pair, verdict in zip(pairs, verdicts, strict=True)]

    @hookimpl
    def arbitrate(self, query: Query, pairs: Sequence[Pair]) -> list[bool]:
        asked = set(terms(query.text))
        return [len(asked & set(terms(p.older.text))) > len(asked & set(terms(p.newer.text))) for p in pairs]


def _verdict(pair: Pair) -> Verdict | None:
    old, new = terms(pair.older.text), terms(pair.newer.text)
    if old[:1] != new[:1] or 2 * len({*old} & {*new}) < len({*old}):
        return None
    if _CHANGE.search(pair.newer.text):
        return Verdict("replaces", "the newer one reports a change")
    return Verdict("rivals", "they differ in a value") if len(old) == len(new) else None
