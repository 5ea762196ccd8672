"""Filling a token budget with the best of what was picked."""

import math
from collections.abc import Hashable, Sequence

from attrs import frozen

from stillroom.rendering import Pick, line, render, section
from stillroom.results import Decision, Hit
from stillroom.space import Space
from stillroom.values import Scored

_LEAST_WORTH_SHOWING = 8
_PREVIEW = 80


@frozen
class _Form:
    text: str
    line: str
    tokens: int


def pack(
    space: Space, picks: Sequence[Pick], dropped: Sequence[Scored], budget: int | None, query: str
) -> tuple[str, list[Hit], list[Decision]]:
    """Return the reply, its hits, and what became of each candidate."""
    forms = _fill(space, picks, math.inf if budget is None else budget, query)
    while True:
        text = render([(picks[n].scored.record, form.line) for n, form in sorted(forms.items())])
        # A caller's counter need not add up line by line.
        if budget is None or not forms or space.count(text) <= budget:
            break
        del forms[max(forms)]
    hits, decisions = [], []
    for n, pick in enumerate(picks):
        if form := forms.get(n):
            hits.append(_hit(pick, form.text))
            whole = form.text == pick.scored.record.text
            reason = pick.reason or (f"ranked {n + 1}" if whole else "too long for the budget that was left")
            decisions.append(_decision(pick.scored, "kept" if whole else "shortened", reason, form.tokens))
        else:
            decisions.append(_decision(pick.scored, "dropped", "no room left in the budget"))
    return text, hits, decisions + [_decision(scored, "dropped", scored.dropped) for scored in dropped]


def _fill(space: Space, picks: Sequence[Pick], left: float, query: str) -> dict[int, _Form]:
    """Take picks whole, best first, shortening only large ones; then shorten the rest into what is left."""
    count = space.count
    large = left / 2
    forms: dict[int, _Form] = {}
    opened: set[Hashable] = set()
    costs = [count(line(pick, pick.scored.record.text)) + 1 for pick in picks]

    def take(n: int, shorten_to: float) -> None:
        nonlocal left
        pick, cost = picks[n], costs[n]
        key, heading = section(pick.scored.record)
        heading_cost = count(heading) + 1 if heading and key not in opened else 0
        text = pick.scored.record.text
        if cost + heading_cost > left:
            room = int(min(shorten_to, left - heading_cost))
            if room < _LEAST_WORTH_SHOWING or (room := room - count(line(pick, "…")) - 1) < _LEAST_WORTH_SHOWING:
                return
            if not (text := space.stages.compress(pick.excerpt or text, room, query, count)).strip():
                return
            text = text if "…" in text else text.rstrip() + " …"
            cost = count(line(pick, text)) + 1
        if cost + heading_cost <= left:
            forms[n] = _Form(text, line(pick, text), cost + heading_cost)
            opened.add(key)
            left -= cost + heading_cost

    # The last line has no newline after it.
    left += 1
    for n, cost in enumerate(costs):
        # A shortened form leaves up to half of the rest to those that follow.
        take(n, left - min(sum(costs[n + 1 :]), left / 2) if cost > large else 0)
    for n in range(len(picks)):
        if n not in forms and left > _LEAST_WORTH_SHOWING:
            take(n, left)
    return forms


def _hit(pick: Pick, text: str) -> Hit:
    record = pick.scored.record
    tier = "L2" if text == record.text else "L1"
    who = record.speaker, record.tags, record.source, record.sensitivity
    return Hit(record.id, text, record.path, tier, float(pick.scored.score), pick.status, record.kind, record.at, *who)  # type: ignore[arg-type]


def _decision(scored: Scored, outcome: str, reason: str, tokens: int = 0) -> Decision:
    record = scored.record
    return Decision(
        record.id, outcome, reason, float(scored.score), scored.signals, tokens, record.path, record.text[:_PREVIEW]
    )  # type: ignore[arg-type]
