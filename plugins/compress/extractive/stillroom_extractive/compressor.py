"""Keeps the sentences that matter most, whole and in order."""

from bisect import insort
from collections import Counter
from collections.abc import Sequence
from math import log, sqrt

from attrs import frozen

from stillroom import hookimpl
from stillroom.text import terms
from stillroom.text.clipping import ELLIPSIS
from stillroom.values import TokenCounter
from stillroom_extractive import cues
from stillroom_extractive.units import units

_PREFIX = 5
_AFTER, _BEFORE, _REFERRING = 0.3, 0.2, 0.6
"""How much a term of the query counts for the sentence after the one that holds it, and for the one before."""
_ASKED_NUMBER = 0.15
_UNASKED = 0.05
"""What a sentence's own merit counts for beside its fit to a query."""
_LEAD, _NEGATION, _NUMBER, _CODE = 1.0, 0.5, 0.3, 0.2


@frozen(eq=False)
class Extractive:
    """Chooses sentences by the query or, without one, by how central and specific they are. Gaps are marked."""

    @hookimpl
    def compress(self, text: str, tokens: int, query: str | None, count: TokenCounter) -> str:
        if count(text) <= tokens:
            return text
        parts = units(text)
        if tokens <= 0 or not parts:
            return ""
        held = [frozenset(terms(part)) for part in parts]
        fit = _fit(parts, held, query) if query else [0.0] * len(parts)
        scores = [own + _UNASKED * merit for own, merit in zip(fit, _merit(parts, held), strict=True)]
        # Of sentences that are the same, the first stands for all.
        distinct = {parts[n].strip(): n for n in reversed(range(len(parts)))}.values()
        order = sorted(distinct, key=lambda n: (-scores[n], n))
        kept = _choose(parts, order, tokens, count)
        # The core's cut of the one sentence that answers is worth more than others that do not.
        if not kept or max(fit[n] for n in kept) < fit[order[0]] / 2:
            return parts[order[0]].strip()
        return _join(parts, kept)


def _fit(parts: Sequence[str], held: Sequence[frozenset[str]], query: str) -> list[float]:
    """Return the share of the query that each sentence holds, or takes over from its neighbours."""
    starts = [{term[:_PREFIX] for term in own} for own in held]
    after = [_REFERRING if cues.REFERS_BACK.match(part) else _AFTER for part in parts]
    scores, whole = [0.0] * len(parts), 0.0
    for term in sorted({term[:_PREFIX] for term in terms(query)}):
        if holders := [n for n, own in enumerate(starts) if term in own]:
            weight = log(1 + len(parts) / len(holders))
            whole += weight
            shares = {n - 1: _BEFORE for n in holders if n}
            shares |= {n + 1: after[n + 1] for n in holders if n + 1 < len(parts)} | dict.fromkeys(holders, 1.0)
            for n, share in shares.items():
                scores[n] += weight * share
    bonus = _ASKED_NUMBER if cues.ASKS_NUMBER.search(query) else 0.0
    return [
        score and score / whole + (bonus if bonus and cues.NUMBER.search(part) else 0.0)
        for score, part in zip(scores, parts, strict=True)
    ]


def _merit(parts: Sequence[str], held: Sequence[frozenset[str]]) -> list[float]:
    spread = Counter(term for own in held for term in own)
    central = [sum([min(spread[term] - 1, 3) for term in own]) / sqrt(len(own) + 4) for own in held]
    most = max(central) or 1.0
    return [
        central[n] / most / 2
        + _LEAD / (n + 1)
        + _NEGATION * bool(cues.NEGATION.search(part))
        + _NUMBER * bool(cues.NUMBER.search(part))
        + _CODE * bool(cues.CODE.search(part))
        for n, part in enumerate(parts)
    ]


def _choose(parts: Sequence[str], order: Sequence[int], tokens: int, count: TokenCounter) -> list[int]:
    """Return, in the text's order, the best sentences that fit."""
    taken: list[int] = []
    kept: list[int] = []
    left, misses = tokens, 0
    for n in order:
        if (cost := count(parts[n].rstrip(" "))) <= left:
            taken.append(n)
            insort(kept, n)
            left -= cost
        elif (misses := misses + 1) > 50:
            break
    # Marks for gaps take room too, and a counter need not add up.
    while taken and (excess := count(_join(parts, kept)) - tokens) > 0:
        while taken and excess > 0:
            kept.remove(last := taken.pop())
            excess -= count(parts[last]) + 1
    return kept


def _join(parts: Sequence[str], kept: Sequence[int]) -> str:
    pieces: list[str] = []
    for previous, n in zip([-1, *kept], kept, strict=False):
        if pieces and n != previous + 1:
            pieces.append(ELLIPSIS + ("\n" if pieces[-1].endswith("\n") or parts[n - 1].endswith("\n") else " "))
        pieces.append(parts[n])
    return "".join(pieces).strip("\r\n").rstrip()
