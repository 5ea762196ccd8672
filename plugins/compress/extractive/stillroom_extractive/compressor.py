"""Keeps the sentences that matter most, whole and in order."""

from attrs import frozen

from stillroom import hookimpl
from stillroom.text import sentences, terms
from stillroom.values import TokenCounter


@frozen(eq=False)
class Extractive:
    @hookimpl
    def compress(self, text: str, tokens: int, query: str | None, count: TokenCounter) -> str:
        asked, parts = set(terms(query or "")), sentences(text)
        kept = []
        for n in sorted(range(len(parts)), key=lambda n: -len(asked.intersection(terms(parts[n])))):
            if (cost := count(parts[n])) <= tokens:
                kept.append(n)
                tokens -= cost
        return "".join(parts[n] for n in sorted(kept)).strip()
