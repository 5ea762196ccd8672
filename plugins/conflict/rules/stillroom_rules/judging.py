"""From two texts to a verdict, and from a query to the rival that it asks for."""

from stillroom.text.wording import distinct_terms
from stillroom.values import Verdict
from stillroom_rules import changes, evidence, frames, weights
from stillroom_rules.claims import LONGEST, keys, parse
from stillroom_rules.evidence import gist, score

_REASONS = {
    "correction": "the newer one is worded as a correction",
    "stop": "the newer one says that something has ended",
    "change_verb": "the newer one reports a change",
    "other_value": "they give different values of one kind",
    "negation": "one may deny what the other says",
}


def by_rule(older: str, newer: str) -> frames.Ruling:
    """Return what grammar alone says, or None if it says nothing."""
    old, new = parse(older), parse(newer)
    return changes.announced(old, new) or frames.compare(old, new)


def by_evidence(older: str, newer: str, closeness: float | None) -> tuple[float, Verdict]:
    """Return the log odds, at most, that the newer text outdates the older, and the verdict if it does."""
    old, new = gist(older), gist(newer)
    signs = evidence.change(old, new)
    related = score(weights.RELATED, evidence.relatedness(old, new, closeness))
    reason = next((text for sign, text in _REASONS.items() if signs[sign]), "the newer one may report a change")
    return related if score(weights.CHANGED, signs) > 0 else -100, Verdict("rivals", reason)


def asks_for_older(query: str, older: str, newer: str) -> bool:
    if max(len(query), len(older), len(newer)) > LONGEST or not query.strip():
        asked, old_terms, new_terms = map(distinct_terms, (query, older, newer))
        return len(asked & old_terms) > 2 * len(asked & new_terms)
    question, old, new = gist(query), gist(older), gist(newer)
    if not question.claim.tags.isdisjoint(("now", "still")):
        return False
    if "before" in question.claim.tags or keys(question.claim.tokens)[-2:] == ["before", "?"]:
        return True
    if by_rule(older, newer):
        return bool(question.stems & old.stems - new.stems) and not question.stems & new.stems - old.stems
    return score(weights.OLDER, evidence.preference(question, old, new)) > 0
