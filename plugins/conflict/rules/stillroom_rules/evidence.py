"""Signs that a reworded statement outdates another, and that a query asks for the older of two."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from math import sqrt

from attrs import frozen

from stillroom.text import grammar, terms
from stillroom.text.wording import PAUSE, distinct_terms
from stillroom_rules import kinds, weights
from stillroom_rules.claims import SPEAKERS, Claim, Token, keys, kinds_of, parse, tags_of

Signs = Mapping[str, float]

_VERBS_OF_CHANGE = frozenset({"switch", *kinds.FITS})
_BARE_CUES = ("switch", "stop", "correct", "now", "fresh", "total", "not", "filler", "generic")
ELSEWHERE = (
    "same_subject_only",
    "other_attribute",
    "other_subject",
    "other_origin",
    "other_scope",
    "unfit_change_verb",
)
_VAGUE = frozenset({"number", "duration", *kinds.TIMES})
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
    # Two texts that both say "switched" or "weeks" are no nearer in subject for it.
    found -= {term for token in claim.tokens if _is_incidental(token) for term in terms(token.text)}
    characters = frozenset(term for term in found if len(term) == 1 and not term.isascii())
    stems = frozenset(term for term in found - characters if term.isascii() or _PARTICLES.isdisjoint(term))
    subject = _stems(claim.subject if claim.predicate else claim.frame[:4]) & stems
    # Any word has a capital at the start, so there only a name that goes on to act counts as one.
    acts = claim.verb == 1 and bool(claim.predicate)
    names = (
        _stems(
            token
            for at, token in enumerate(claim.tokens)
            if token.is_name and (at or acts or token.form == "name" or " " in token.key)
        )
        & stems
    )
    return Gist(claim, stems, characters, subject, names, _topics(claim.tokens), frozenset(_sorts(claim)))


_PARTICLES = frozenset("的了是在我们")


def is_about(old: Gist, new: Gist) -> bool:
    """Tell whether the newer statement speaks of the older's subject, and of no one else in its place."""
    before, after = old.subject & old.names, new.subject & new.names
    if before and after:
        return before <= after or after <= before
    return not old.subject or _share(before or old.subject, new.stems) >= (0.5 if before else 0.2)


def have_common_ground(old: Gist, new: Gist) -> bool:
    """Tell whether two statements share any word, topic or kind of value."""
    shares = old.stems & new.stems or old.topics & new.topics or len(old.characters & new.characters) > 2
    return bool(shares or _clashes(old.claim, new.claim) - _VAGUE)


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
        "both_personal": not old.claim.is_event and _is_personal(old.claim) and _is_personal(new.claim),
        "shared_name": bool(shared & (old.names | new.names)),
        "shared_topic": bool(old.topics & new.topics),
        "shared_kind": bool(_clashes(old.claim, new.claim) - _VAGUE),
        "other_subject": _other_subject(old, new),
    }


def change(old: Gist, new: Gist, closeness: float | None) -> Signs:
    """Signs that, of two statements about one thing, the newer alters what the older says."""
    before, after = old.claim, new.claim
    said = after.tags - (before.tags - {"fresh", "total"})
    verbs = said & _VERBS_OF_CHANGE
    clashes = _clashes(before, after)
    fits = any(verb == "switch" or clashes or not old.sorts.isdisjoint(kinds.FITS[verb]) for verb in verbs)
    told = old.stems - old.subject
    same_matter = bool(told & new.stems or clashes - {"number"} or _topics(before.predicate) & new.topics)
    outright = fits or not said.isdisjoint(("stop", "correct", "now"))
    acted = after.is_event and keys(after.predicate[:1]) != ["be"]
    denies = bool(before.negations) != bool(after.negations)
    return {
        "very_close": max((closeness or 0) - 0.55, 0) * 4 * (not outright),
        "outright": outright,
        "takes_back": outright and bool(told & new.stems or _cosine(old.characters, new.characters) > 0.35),
        "denies": denies * _share(told, new.stems),
        "unfit_change_verb": bool(verbs) and not fits,
        "stop": "stop" in said,
        "outcome": "settle" in said,
        "correction": "correct" in said,
        "now": "now" in said,
        "recent": "fresh" in said,
        "sweeping": "total" in said,
        "happened": (acted or "了" in keys(after.tokens)) and not before.is_event,
        "two_clauses": any(
            t.key == PAUSE and not (then.is_name or then.key == PAUSE) for t, then in pairwise(after.tokens)
        ),
        "same_topic": bool(old.topics & new.topics),
        "other_topic": bool(old.topics and new.topics and not old.topics & new.topics),
        "other_value": bool(clashes),
        "same_value": bool(_values(before) & _values(after)) and not clashes,
        "predicate_named": bool(told & new.stems),
        "new_name": bool(new.names - old.stems)
        or any(t.form == "number" and t.key not in keys(before.tokens) for t in after.tokens),
        "name_dropped": bool(old.names - new.stems),
        "names_kept": bool(old.names) and old.names == new.names and not same_matter and not outright,
        "same_subject_only": _same_start(before, after) and not same_matter,
        "other_attribute": _other_attribute(old, new) and not clashes - {"number"},
        "other_subject": _other_subject(old, new),
        "other_origin": _other_origin(old, new),
        "other_scope": _other_scope(old, new),
        "older_is_event": before.is_event,
        "addition": "also" in said,
    }


def preference(query: Gist, old: Gist, new: Gist) -> Signs:
    """Signs that a query asks for the older of two rivals that are worded differently."""
    asked = {tag[5:] for tag in query.claim.tags if tag.startswith("asks:")}
    signs = change(old, new, None)
    words = query.stems | query.characters
    only_old, only_new = (
        words & (old.stems | old.characters) - new.stems - new.characters,
        words & (new.stems | new.characters) - old.stems - old.characters,
    )
    return {
        "change": max(min(score(weights.CHANGED, signs), 4), -4) / 2,
        "related": max(min(score(weights.RELATED, relatedness(old, new, None)), 2), -4) / 2,
        **{name: signs[name] for name in ELSEWHERE},
        "names_older_name": bool(only_old & old.names),
        "names_the_difference": bool(only_old - old.characters) * _share(old.subject, new.stems),
        "only_older_named": bool(words & old.stems) and not words & new.stems and not have_common_ground(old, new),
        "names_older": bool(only_old - old.subject - old.characters),
        "names_older_subject": bool(only_old & old.subject),
        "names_older_characters": bool(only_old & old.characters),
        "names_newer": bool(only_new),
        "older_answers": bool(asked & old.sorts - new.sorts),
        "newer_answers": bool(asked & new.sorts),
        "older_topic": bool(query.topics & old.topics - new.topics),
        "newer_topic": bool(query.topics & new.topics),
        "yes_or_no": not grammar.AUXILIARIES.isdisjoint(keys(query.claim.tokens[:1]))
        or "吗" in keys(query.claim.tokens),
    }


def _stems(tokens: Iterable[Token]) -> frozenset[str]:
    return frozenset(terms("".join(t.text if not t.text.isascii() else f" {t.text} " for t in tokens)))


def _is_incidental(token: Token) -> bool:
    is_unit = not token.is_name and any(tag.startswith("unit:") for tag in token.tags)
    return (
        is_unit
        or (token.form == "number" and ("kind:number" not in token.tags or len(token.key) < 3))
        or not token.tags.isdisjoint(_BARE_CUES)
    )


def _topics(tokens: Sequence[Token]) -> frozenset[str]:
    tags = tags_of(tokens)
    return frozenset(tag for tag in tags if tag.startswith("topic:")) | (
        {"topic:work"} if "kind:job" in tags else set()
    )


def _cosine(a: frozenset[str], b: frozenset[str]) -> float:
    return len(a & b) / sqrt(len(a) * len(b) or 1)


def _share(part: frozenset[str], whole: frozenset[str]) -> float:
    return len(part & whole) / (len(part) or 1)


def _values(claim: Claim) -> set[str]:
    return {token.key for token in claim.predicate or claim.frame if token.kinds and not token.kinds & {"dwelling"}}


def _clashes(old: Claim, new: Claim) -> set[str]:
    """Return the kinds of which each statement names a value that the other lacks."""
    before, after = ({token.key.split()[0] for token in claim.tokens} for claim in (old, new))
    was = kinds_of([token for token in old.tokens if token.key.split()[0] not in after])
    now = kinds_of([token for token in new.tokens if token.key.split()[0] not in before])
    return was & now - {"dwelling", "department"}


def _sorts(claim: Claim) -> Iterable[str]:
    found = kinds_of(claim.tokens)
    if not found.isdisjoint(kinds.TIMES) or "habit" in claim.tags:
        yield "time"
    if found & _AMOUNTS or "kind:frequency" in claim.tags or any(tag.startswith("unit:") for tag in claim.tags):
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


def _is_personal(claim: Claim) -> bool:
    """Tell whether the speaker is its subject, named or left out as in "Sold the car"."""
    first = claim.tokens[:1]
    return any(t.key in ("i", "my", "我", "been") or t.form == "past" or t.tags & {"now", "switch"} for t in first)


def _other_subject(old: Gist, new: Gist) -> bool:
    """Tell whether each is about a named or related someone whom the other does not mention."""
    same_verb = bool(old.claim.predicate) and keys(old.claim.predicate[:1]) == keys(new.claim.predicate[:1])
    a, b = ([token.key for token in each.claim.subject if token.is_content] for each in (old, new))
    if len(a) == len(b) > 1 and a[-1] == b[-1] and set(a[:-1]).isdisjoint(b) and same_verb:
        return True
    if "kin" in tags_of(new.claim.subject[-1:]) and "kin" not in old.claim.tags and bool(old.subject & new.subject):
        return True
    first, second = _who(old.claim), _who(new.claim)
    return (
        bool(first and second) and first.isdisjoint(_mentioned(new.claim)) and second.isdisjoint(_mentioned(old.claim))
    )


def _who(claim: Claim) -> set[str]:
    named = {part for token in claim.subject if token.is_name or "kin" in token.tags for part in token.key.split()}
    named -= {
        token.key
        for token in claim.subject[:1]
        if token.form == "proper" and len(claim.subject) > 1 and " " not in token.key
    }
    return named or ({"i"} if claim.predicate and keys(claim.subject) in (["i"], ["we"], ["我"]) else set())


def _mentioned(claim: Claim) -> set[str]:
    found = {part for token in claim.tokens for part in token.text.lower().split()}
    return found | {"i"} if "kin" not in tags_of(claim.subject) and found & SPEAKERS else found


def _same_start(old: Claim, new: Claim) -> bool:
    """Tell whether both open with the same few words, which are more than "I"."""
    first, second = ([token for token in claim.frame if token.is_content][:3] for claim in (old, new))
    if not first or first[0].key.isascii():
        return bool(first) and first[0] in old.subject and keys(first[:1]) == keys(second[:1])
    return keys(first[:2]) == keys(second[:2])


def _other_attribute(old: Gist, new: Gist) -> bool:
    """Tell whether the newer is about a part of the older's subject that the older does not mention."""
    tokens, known = new.claim.tokens, set(keys(old.claim.tokens))
    for at, token in enumerate(tokens[1:-1], 1):
        owned = [each for each in tokens[at + 1 : at + 3 - token.key.isascii()] if each.is_content]
        if token.key in ("'s", "的") and tokens[at - 1].key in known and tokens[at - 1].is_content:
            return bool(owned) and known.isdisjoint(keys(owned)) and not tags_of(owned) & (old.topics | set(_BARE_CUES))
        if token.key in ("its", "their") and owned and old.subject <= new.stems:
            return known.isdisjoint(keys(owned))
    subject = [token for token in new.claim.subject if token.is_content]
    extended = bool(new.claim.predicate and old.subject) and old.subject < new.subject and 0 < len(subject) < 5
    return extended and subject[-1].key.isascii() and subject[-1].key not in known


def _other_origin(old: Gist, new: Gist) -> bool:
    """Tell whether the newer switches from something that the older does not name."""
    said = keys(new.claim.frame)
    if "from" not in said or "to" not in said[said.index("from") :]:
        return False
    start = said.index("from")
    origin = _stems(new.claim.frame[start + 1 : said.index("to", start)][:1])
    return not tags_of(new.claim.frame[start - 1 : start]).isdisjoint(_VERBS_OF_CHANGE) and origin.isdisjoint(old.stems)


def _other_scope(old: Gist, new: Gist) -> bool:
    """Tell whether both end in a place or purpose, as "on my desktop" does, that the other lacks."""
    first, second = _scope(old.claim), _scope(new.claim)
    return bool(first and second) and first.isdisjoint(new.stems) and second.isdisjoint(old.stems)


def _scope(claim: Claim) -> frozenset[str]:
    for at in range(len(claim.frame) - 2, claim.verb + 1, -1):
        after = claim.frame[at + 1]
        if claim.frame[at].key in ("in", "on", "for", "at") and (after.article == "the" or after.key in ("my", "our")):
            return _stems(claim.frame[at + 1 :])
    return frozenset()
