"""Verdicts on two statements that are built alike, and differ in a value, a negation or a named change."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache
from itertools import pairwise
from typing import Literal

from stillroom.text import grammar
from stillroom.text.wording import PAUSE
from stillroom.values import Verdict
from stillroom_rules import cues, kinds
from stillroom_rules.claims import Claim, Token, Tokens, keys, kinds_of, tags_of

APART: Literal["apart"] = "apart"
"""Both can be true."""
Ruling = Verdict | Literal["apart"] | None

# A reason quotes neither text, since it can outlive one of them.
_DOUBT = Verdict("rivals", "the same statement with another value")
_NEW_VALUE = "a new value for something that has only one"
_PLACES = frozenset("in at on under inside behind beside near above below".split())
_SAME_IN_PAST = frozenset("put set read cut hit let cost hurt spread".split())
_RELEASES = ("version", "firmware", "release", "版本")
_COPULAS = ("be", "是", "为")
_CHANGES = frozenset(cues.CUES) - {"fresh", "total", "settle"}


def compare(old: Claim, new: Claim) -> Ruling:
    """Rule on two statements with one frame; return None if they are built differently."""
    a, b = keys(old.frame), keys(new.frame)
    if a == b:
        return _negation(old, new)
    if not a or not b:
        return None
    spans = _spans(old.frame, new.frame)
    announced = bool((new.tags - old.tags) & _CHANGES)
    start, end, new_start, new_end = spans[0]
    was, now = old.frame[start:end], new.frame[new_start:new_end]
    if len(spans) == 1 and _opposed(was, now) and start and old.negations == new.negations:
        return verdict(old, new, "one says the opposite of the other", clear=not old.is_event)
    if old.negations != new.negations:
        return _denial(old, new) if len(spans) == 1 and not now else None
    shared = len(a) - sum(stop - begin for begin, stop, _, _ in spans)
    if start < old.verb < len(a) or (old.verb == len(a) and not _is_value(was)):
        same_verb = keys(old.predicate[:1]) == keys(new.predicate[:1])
        if announced or "settle" in new.tags - old.tags or not same_verb or 2 * shared < max(len(a), len(b)) - 1:
            return None
        return _other_subject(old, was, now) if len(spans) == 1 and end <= old.verb else APART
    if start == old.verb or not start:
        return None
    if len(spans) > 1 or not was or not now:
        ruling = None if announced else _several(old, spans, new)
    else:
        ruling = _value(old, new, start, was, now)
    if not isinstance(ruling, Verdict) and _presumes_one(old, new, start):
        return _DOUBT
    return None if ruling == APART and (new.tags - old.tags) & (_CHANGES - {"now"}) else ruling


def _presumes_one(old: Claim, new: Claim, start: int) -> bool:
    """Tell whether the shared words are like "holds the rank of" or "the genre of the film is"."""
    lead, was, now = old.frame[old.verb : start], old.frame[start:], new.frame[start:]
    if not was or not now or "also" in new.tags or old.negations:
        return False
    if len(lead) > 2 and any(noun.article == "the" and of.key == "of" for noun, of in pairwise(lead[-3:])):
        return True
    if (
        not lead
        or lead[0].key != "be"
        or any(t.key in grammar.PREPOSITIONS or t.form == "past" for t in (was[0], now[0]))
    ):
        return False
    return (
        was[0].is_name and now[0].is_name and "many" not in tags_of(lead) and not old.is_event and len(lead) == 1
    ) or (len(lead) == 1 and "of" in keys(old.subject) and old.subject[0].article == "the" and not _is_value(was[:1]))


def _spans(old: Tokens, new: Tokens) -> list[tuple[int, int, int, int]]:
    """Return where the two differ, taking the parts of a date or an amount together."""
    spans: list[tuple[int, int, int, int]] = []
    for change, *ends in SequenceMatcher(None, keys(old), keys(new), autojunk=False).get_opcodes():
        if change != "equal":
            start, end, new_start, new_end = ends
            between = old[spans[-1][1] : start] if spans else ()
            if between and all(is_time([token]) or token.key in (PAUSE, "of") for token in between):
                start, _, new_start, _ = spans.pop()
            spans.append((start, end, new_start, new_end))
    return spans


def verdict(old: Claim, new: Claim, reason: str, *, clear: bool) -> Verdict:
    firm = new.is_firm and old.tags.isdisjoint(("unsure", "before", "passing")) and not new.is_event
    return Verdict("replaces" if clear and firm else "rivals", reason)


def _negation(old: Claim, new: Claim) -> Ruling:
    if old.negations == new.negations:
        return APART
    simple = old.negations + new.negations == 1 and not any(t.key in (PAUSE, "and", "or") for t in old.frame)
    return verdict(old, new, "one denies what the other says", clear=simple and not old.is_event)


def _denial(old: Claim, new: Claim) -> Ruling:
    """ "I don't drink coffee" after "I drink coffee with milk"."""
    if old.negations or keys(old.frame[: len(new.frame)]) != keys(new.frame) or len(new.frame) <= old.verb:
        return None
    after = old.frame[len(new.frame)]
    whole = after.key in grammar.PREPOSITIONS or "habit" in after.tags
    # "I don't work" is ambiguous beside "I work on the parser", but "any more" shows that something ended.
    clear = whole and (len(new.frame) > old.verb + 1 or "stop" in new.tags) and not old.is_event
    return verdict(old, new, "the newer one denies the older", clear=clear and keys(old.predicate[:1]) != ["be"])


def _other_subject(old: Claim, was: Tokens, now: Tokens) -> Ruling:
    if not was or not now or old.is_event or not old.predicate:
        return APART
    if is_measure(was) and is_measure(now) and kinds_of(was) != {"number"}:
        return _DOUBT
    verb, *rest = old.predicate
    if len(was) != old.verb or not rest or not all(token.is_name or not token.key.isascii() for token in (*was, *now)):
        return APART
    one_role = rest[0].article == "the" or rest[0].key in grammar.POSSESSIVES or "single" in rest[-1].tags
    if (verb.key in _COPULAS and one_role and "several" not in tags_of(rest) and rest[0].form != "past") or (
        "heads" in verb.tags and rest[0].article != "a" and rest[0].key not in grammar.PREPOSITIONS
    ):
        return Verdict("rivals", "two holders are named for one role")
    return APART


def _several(old: Claim, spans: Sequence[tuple[int, int, int, int]], new: Claim) -> Ruling:
    """When a value and its circumstance both differ, these are two facts."""
    pairs = [(old.frame[a:b], new.frame[c:d]) for a, b, c, d in spans]
    swapped = [(was, now) for was, now in pairs if was and now]
    if len(swapped) == 1 and not old.is_event and is_measure(swapped[0][0]) and is_measure(swapped[0][1]):
        extra = [token for was, now in pairs if not (was and now) for token in (*was, *now) if token.is_content]
        if not extra:
            return _DOUBT
    return APART if len(swapped) != 1 else None


def _value(old: Claim, new: Claim, start: int, was: Tokens, now: Tokens) -> Ruling:
    """Rule on a same subject and verb with one value changed."""
    lead, rest = old.frame[old.verb : start], old.frame[start + len(was) :]
    said, about = tags_of(lead) | tags_of(rest[-1:] if not old.frame[-1].key.isascii() else ()), tags_of(old.subject)
    if "also" in new.tags - old.tags:
        return APART
    if was[0].key in grammar.PREPOSITIONS or now[0].key in grammar.PREPOSITIONS:
        places = was[0].key in _PLACES and now[0].key in _PLACES and is_time(was[1:]) == is_time(now[1:])
        return _DOUBT if places and not old.is_event and "many" not in said else None
    if len(lead) == 1 and lead[0].key in ("be", "have") and any(_is_predicate(value) for value in (was, now)):
        return None
    if old.is_event or new.is_event:
        state = bool(lead) and lead[0].key == "be" and not is_time(was) and not is_time(rest[-1:])
        return _DOUBT if state or ("once" in said and (is_time(was) or len(lead) > 1)) else APART
    if old.negations and not (is_measure(was) and is_measure(now)):
        return APART
    many = "many" in said and "unique" not in said | about and "once" not in said
    if is_time(was) and is_time(now):
        if any(token.article == "a" for token in lead) or (many and "counts" not in said):
            return APART
        head = _head(old.subject)
        one_off = kinds_of(was) == kinds_of(now) and kinds_of(was) <= {"clock", "date"} and "recurs" not in about
        fixed = "bounds" in said or (keys(lead[:1]) == ["be"] and bool(head) and head[0].form != "s")
        clear = (one_off and fixed) or not (said | about).isdisjoint(("single", "unique")) or "now" in new.tags
        return verdict(old, new, _NEW_VALUE, clear=True) if clear else _DOUBT
    if is_measure(was) and is_measure(now):
        return _number(old, new, start, was, now, many=many and "counts" not in said)
    common = kinds_of(was) & kinds_of(now)
    if many and common.isdisjoint(kinds.EXCLUSIVE):
        return APART
    names = was[-1].is_name and now[-1].is_name
    if kinds_of(was) != kinds_of(now) and not common and not names:
        if "exclusive" in said or (kinds_of(was) and kinds_of(now)) or _is_value(was) or _is_value(now):
            return APART
    head = _head(old.subject)
    copular = bool(lead) and lead[-1].key in _COPULAS and "several" not in tags_of(head)
    single = "exclusive" in said or (copular and ("single" in tags_of(head) or "unique" in about))
    if "exclusive" in said:
        alike = kinds_of(was) == kinds_of(now) and not kinds_of(was) & {"dwelling"} and (names or is_han(was, now))
    else:
        alike = bool(common) or (names and kinds_of(was) == kinds_of(now)) or (single and is_han(was, now))
    if (
        alike
        and len(was) + len(now) <= 8
        and (
            single
            or (common and "prefer" in keys(lead))
            or ("now" in new.tags - old.tags and (common or "sole" in said) and not many)
        )
    ):
        return verdict(old, new, _NEW_VALUE, clear=True)
    described = len(lead) == 1 and lead[0].key in _COPULAS and not (names or common or single)
    if described and (old.subject[-1].is_name or "a" in (was[0].article, now[0].article) or len(was) != len(now)):
        return None if old.frame[0].key.isascii() else _DOUBT
    return _DOUBT


def _number(old: Claim, new: Claim, start: int, was: Tokens, now: Tokens, *, many: bool) -> Ruling:
    before, rest = old.frame[start - 1], old.frame[start + len(was) :]
    lead = old.frame[old.verb : start]
    bare = kinds_of(was) == {"number"}
    if many or (was[0].article == "a" and "many" in tags_of(lead)):
        return APART
    if kinds_of(was) != kinds_of(now) and "number" not in kinds_of(was) | kinds_of(now):
        return APART
    labels = bare and start - 1 > old.verb and before.is_content and before.key.isascii() and not rest[:1]
    if labels or (bare and before.is_name):
        clear = "runs" in tags_of(lead) and (before.is_name or bool(before.kinds) or before.key in _RELEASES)
    else:
        after = rest[0] if rest else None
        describes = (
            after is not None and not bare and after.is_content and after.key.isascii() and after.form in ("", "s")
        )
        relative = after is not None and after.key in ("before", "after", "ahead", "前", "后")
        tenseless = bool(lead) and lead[0].key in _SAME_IN_PAST and not lead[0].form and "habit" not in old.tags
        describes = describes and after is not None and not after.article and "habit" not in after.tags
        clear = bool(lead) and not (describes or relative or tenseless or "floor" in kinds_of(was) or was[0].article)
        clear = (
            clear and before.key != "at" and not (before.key in _COPULAS and "several" in tags_of(_head(old.subject)))
        )
    if clear or ("now" in new.tags - old.tags and lead):
        return verdict(old, new, _NEW_VALUE, clear=True)
    return _DOUBT


def _is_predicate(value: Tokens) -> bool:
    """Tell whether the words after "is" say something of their own, as "chaired by Ebba" does."""
    return len(value) > 1 and (value[0].form in ("past", "ing") or not grammar.PREPOSITIONS.isdisjoint(keys(value)))


def _head(subject: Tokens) -> Tokens:
    """Return the noun that a subject is about: "owner" in "the owner of the shop"."""
    end = next((at for at, token in enumerate(subject) if at and token.key in grammar.PREPOSITIONS), len(subject))
    return subject[end - 1 : end]


def is_han(*values: Tokens) -> bool:
    """Tell whether each could be a Chinese name: a few characters, and no verb among them."""
    return all(
        2 <= len(text := "".join(token.text for token in value)) <= 4
        and not text.isascii()
        and "verb" not in tags_of(value)
        for value in values
    )


def is_time(tokens: Sequence[Token]) -> bool:
    named = [token for token in tokens if token.is_content]
    return bool(named) and all(not token.kinds.isdisjoint(kinds.TIMES) for token in named)


def is_measure(tokens: Tokens) -> bool:
    return bool(tokens) and all(token.form == "number" for token in tokens) and not is_time(tokens)


def _is_value(tokens: Tokens) -> bool:
    return is_measure(tokens) or is_time(tokens)


@cache
def _opposites() -> frozenset[frozenset[str]]:
    return frozenset(frozenset(pair.split("/")) for pair in kinds.OPPOSITES.split())


def _opposed(was: Tokens, now: Tokens) -> bool:
    return len(was) == len(now) == 1 and frozenset((was[0].key, now[0].key)) in _opposites()
