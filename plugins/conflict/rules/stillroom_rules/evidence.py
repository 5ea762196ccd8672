"""Signs that a reworded statement outdates another, and that a query asks for the older of two."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from math import sqrt

from attrs import frozen

from stillroom.text import grammar, terms
from stillroom.text.wording import PAUSE, distinct_terms
from stillroom_rules import cues, kinds, weights
from stillroom_rules.claims import Claim, Token, keys, kinds_of, parse, tags_of

Signs = Mapping[str, float]

_SPEAKERS = frozenset({"i", "we", "my", "our", "我"})
_VERBS_OF_CHANGE = frozenset({"switch", *kinds.FITS})
_AMOUNTS = frozenset({*kinds.UNITS, "number"}) - set(kinds.TIMES)


@frozen
class Gist:
    """What a statement is about, whatever its word order."""

    claim: Claim
    stems: frozenset[str]
    """Of English words, and pairs of Han characters."""
    characters: frozenset[str]
    subject: frozenset[str]
    names: frozenset[str]
    topics: frozenset[str]
    sorts: frozenset[str]
    """Which of person, time, place, amount and naming it gives."""


def score(weights: Signs, signs: Signs) -> float:
    """Return the log odds."""
    return weights["bias"] + sum(weight * signs.get(name, 0) for name, weight in weights.items())


@lru_cache(2048)
def gist(text: str) -> Gist:
    claim, found = parse(text), distinct_terms(text)
    characters = frozenset(term for term in found if len(term) == 1 and not term.isascii())
    stems = frozenset(term for term in found - characters if term.isascii() or _PARTICLES.isdisjoint(term))
    subject = _stems(claim.subject if claim.predicate else claim.frame[:4]) & stems
    names = _stems(token for token in claim.tokens if token.is_name) & stems
    topics = frozenset(tag for tag in claim.tags if tag.startswith("topic:"))
    return Gist(claim, stems, characters, subject, names, topics, frozenset(_sorts(claim)))


_PARTICLES = frozenset("的了是在我们")


def relatedness(old: Gist, new: Gist, closeness: float | None) -> Signs:
    """Signs that two statements are about one thing."""
    shared = old.stems & new.stems
    overlap = _cosine(old.stems, new.stems)
    return {
        "closeness": closeness or 0,
        "no_closeness": closeness is None,
        "overlap": overlap,
        "overlap_alone": sqrt(overlap) * (closeness is None),
        "characters": _cosine(old.characters, new.characters),
        "subject_named": _share(old.subject, new.stems),
        "subject_known": _share(new.subject, old.stems),
        "shared_name": bool(shared & (old.names | new.names)),
        "shared_topic": bool(old.topics & new.topics),
        "shared_kind": bool(_clashes(old.claim, new.claim) - {"number", *kinds.TIMES}),
        "other_subject": _other_subject(old, new),
    }


def change(old: Gist, new: Gist) -> Signs:
    """Signs that, of two statements about one thing, the newer alters what the older says."""
    before, after = old.claim, new.claim
    said = after.tags - (before.tags - {"fresh", "total"})
    verbs = said & _VERBS_OF_CHANGE
    fits = any(verb == "switch" or not old.sorts.isdisjoint(kinds.FITS[verb]) for verb in verbs)
    told = old.stems - old.subject
    return {
        "change_verb": fits,
        "unfit_change_verb": bool(verbs) and not fits,
        "stop": "stop" in said,
        "outcome": "settle" in said,
        "correction": "correct" in said,
        "now": "now" in said,
        "recent": "fresh" in said,
        "sweeping": "total" in said,
        "negation": bool(before.negations) != bool(after.negations),
        "happened": (after.is_event or "了" in keys(after.tokens)) and not before.is_event,
        "two_clauses": PAUSE in keys(after.tokens[:-1]),
        "same_topic": bool(old.topics & new.topics),
        "other_topic": bool(old.topics and new.topics and not old.topics & new.topics),
        "other_value": bool(_clashes(before, after)),
        "same_value": bool(_values(before) & _values(after)) and not _clashes(before, after),
        "predicate_named": bool(told & new.stems),
        "same_subject_only": bool(old.subject) and keys(before.subject) == keys(after.subject) and not told & new.stems,
        "other_attribute": _other_attribute(old, new),
        "other_subject": _other_subject(old, new),
        "older_is_event": before.is_event,
        "addition": "also" in said,
    }


def preference(query: Gist, old: Gist, new: Gist) -> Signs:
    """Signs that a query asks for the older of two rivals that are worded differently."""
    asked = {tag[5:] for tag in query.claim.tags if tag.startswith("asks:")}
    words = query.stems | query.characters
    only_old, only_new = (
        words & (old.stems | old.characters) - new.stems - new.characters,
        words & (new.stems | new.characters) - old.stems - old.characters,
    )
    return {
        "change": max(min(score(weights.CHANGED, change(old, new)), 4), -4) / 2,
        "related": max(min(score(weights.RELATED, relatedness(old, new, None)), 2), -4) / 2,
        "names_older": bool(only_old - old.subject - old.characters),
        "names_older_subject": bool(only_old & old.subject),
        "names_older_characters": bool(only_old & old.characters),
        "names_newer": bool(only_new),
        "older_answers": bool(asked & old.sorts - new.sorts),
        "newer_answers": bool(asked & new.sorts),
        "older_topic": bool(query.topics & old.topics - new.topics),
        "newer_topic": bool(query.topics & new.topics),
        "yes_or_no": query.claim.tokens[0].key in grammar.AUXILIARIES or "吗" in keys(query.claim.tokens),
    }


def _stems(tokens: Iterable[Token]) -> frozenset[str]:
    return frozenset(terms("".join(t.text if not t.text.isascii() else f" {t.text} " for t in tokens)))


def _cosine(a: frozenset[str], b: frozenset[str]) -> float:
    return len(a & b) / sqrt(len(a) * len(b) or 1)


def _share(part: frozenset[str], whole: frozenset[str]) -> float:
    return len(part & whole) / (len(part) or 1)


def _values(claim: Claim) -> set[str]:
    return {token.key for token in claim.predicate or claim.frame if token.kinds}


def _clashes(old: Claim, new: Claim) -> set[str]:
    """Return the kinds of which each statement names a value that the other lacks."""
    before, after = set(keys(old.tokens)), set(keys(new.tokens))
    return kinds_of([t for t in old.tokens if t.key not in after]) & kinds_of(
        [t for t in new.tokens if t.key not in before]
    )


def _sorts(claim: Claim) -> Iterable[str]:
    found = kinds_of(claim.tokens)
    if not found.isdisjoint(kinds.TIMES) or "habit" in claim.tags:
        yield "time"
    if found & _AMOUNTS:
        yield "amount"
    if "topic:name" in claim.tags:
        yield "naming"
    if not claim.tags.isdisjoint(("topic:home", "topic:hosting", "move")) or {"in", "at", "on", "在"} & set(
        keys(claim.predicate)
    ):
        yield "place"
    if not claim.tags.isdisjoint(("topic:charge", "kind:job", "handover", "kin")) or any(
        token.form == "proper" and not token.kinds for token in claim.tokens
    ):
        yield "person"


def _other_subject(old: Gist, new: Gist) -> bool:
    """Tell whether each is about a named or related someone whom the other does not mention."""
    first, second = _who(old.claim), _who(new.claim)
    return (
        bool(first and second) and first.isdisjoint(_mentioned(new.claim)) and second.isdisjoint(_mentioned(old.claim))
    )


def _who(claim: Claim) -> set[str]:
    named = {part for token in claim.subject if token.is_name or "kin" in token.tags for part in token.key.split()}
    return named or ({"i"} if claim.predicate and keys(claim.subject) in (["i"], ["we"], ["我"]) else set())


def _mentioned(claim: Claim) -> set[str]:
    found = {part for token in claim.tokens for part in token.text.lower().split()}
    return found | {"i"} if "kin" not in tags_of(claim.subject) and found & _SPEAKERS else found


def _other_attribute(old: Gist, new: Gist) -> bool:
    """Tell whether the newer is about a part of the older's subject that the older does not mention."""
    tokens = new.claim.tokens
    known = old.stems | old.characters
    for at, token in enumerate(tokens[1:-1], 1):
        if token.key in ("'s", "的") and _stems(tokens[max(at - 2, 0) : at]) & old.subject:
            return not _stems(tokens[at + 1 : at + 3]) & known and not tokens[at + 1].tags & cues.CUES.keys()
    return bool(old.subject) and old.subject < new.subject and not (new.subject - old.subject) & old.stems
