"""The other orders in which a short text's terms would say the same."""

from collections.abc import Iterator
from itertools import islice, product

from stillroom.text import grammar
from stillroom.text.wording import PAUSE
from stillroom_guarded import vocabulary
from stillroom_guarded.reading import Term, is_finite

Terms = tuple[Term, ...]

GLUE = frozenset(
    f"{PAUSE} be being by of 's to and there it this onto on into in with wear down along through".split()
    + "that which who 把 被 将 给 了 所以 他 她".split()
)
"""The keys that a change of order may add or remove."""

_MOST = 48
_JOINTS = grammar.CONJUNCTIONS | grammar.SUBORDINATORS | grammar.RELATIVES | vocabulary.REPORTING | {PAUSE}
_TIMES = vocabulary.TIMES | grammar.WEEKDAYS | grammar.MONTHS
_LEADS = (grammar.PREPOSITIONS | grammar.SUBORDINATORS) - {"of", "about", "as", "over", "under", "around"}


def orders(terms: Terms) -> Iterator[Terms]:
    """Yield the text itself, and a bounded number of rewordings."""
    yield from _clause_orders(terms)
    for first, second in _two_clauses(terms):
        for a, b in islice(product(_clause_orders(first), _clause_orders(second)), _MOST):
            yield (*a, Term(";"), *b)
            yield (*b, Term(";"), *a)


def _clause_orders(terms: Terms) -> list[Terms]:
    found = {terms: None}
    for rule in (_speaker_first, _fronted, _existential, _active, _chinese_active, _dative, _owner_first, _listed):
        found |= dict.fromkeys(islice((new for old in found for new in rule(old)), _MOST))
    for rule in (
        _particle_first,
        _attributive,
        _casualties,
        _place_first,
        _phrases_swapped,
        _mirrored,
        _adverbs_last,
        _completed,
        _reason_last,
        _subject_first,
        _placed,
        _moving,
        _described,
        _dressed,
        _headline,
    ):
        found |= dict.fromkeys(islice((new for old in found for new in rule(old)), _MOST))
    return list(found)


def _where(terms: Terms, *keys: str) -> list[int]:
    return [at for at, term in enumerate(terms) if term.key in keys]


def _has(terms: Terms, keys: frozenset[str]) -> bool:
    return any(term.key in keys for term in terms)


def _two_clauses(terms: Terms) -> Iterator[tuple[Terms, Terms]]:
    if _has(terms, vocabulary.SEQUENCE):
        return
    for at in _where(terms, PAUSE, "and"):
        first, second = terms[:at], terms[at + 1 :]
        marked = terms[at].key == PAUSE or (bool(first) and first[-1].key == PAUSE)
        first = first[:-1] if first and first[-1].key == PAUSE else first
        if not marked and (_where(first + second, "and") or _has(terms, vocabulary.REPORTING)):
            continue
        if (
            _is_clause(first)
            and _is_clause(second)
            and _has(first, grammar.SUBORDINATORS) == _has(second, grammar.SUBORDINATORS)
        ):
            yield first, second


def _is_clause(terms: Terms) -> bool:
    if len(terms) < 2 or terms[0].key in grammar.CONJUNCTIONS or terms[-1].key in vocabulary.REPORTING:
        return False
    if _has(terms, grammar.SUBORDINATORS):
        return sum(map(is_finite, terms)) > 1
    if terms[0].key.isascii():
        return (
            terms[0].form != "present"
            and (not is_finite(terms[0]) or terms[0].form == "s")
            and any(map(is_finite, terms[1:]))
        )
    return len(terms) > 2 and terms[0].key not in vocabulary.COMMANDS and not _where(terms, PAUSE)


def _speaker_first(terms: Terms) -> Iterator[Terms]:
    """ "It rains, Ana said" and "It rains, said Ana"."""
    verbs, pauses = _where(terms, "say"), _where(terms, PAUSE)
    if len(verbs) == 1 and (before := [at for at in pauses if at < verbs[0]]):
        verb, pause = verbs[0], before[-1]
        if verb in (pause + 1, len(terms) - 1):
            yield (*terms[pause + 1 : verb], *terms[verb + 1 :], terms[verb], *terms[:pause])


def _fronted(terms: Terms) -> Iterator[Terms]:
    """ "In Oslo, I cycle" and "If it rains we stay"."""
    if terms and terms[0].key in _LEADS:
        for end in _where(terms, PAUSE)[:1] or range(2, min(len(terms) - 1, 9)):
            rest = terms[end + (terms[end].key == PAUSE) :]
            if not _has(rest, _JOINTS) or (terms[0].key in grammar.SUBORDINATORS and not _where(rest, PAUSE, "but")):
                yield (*rest, *terms[:end])


def _existential(terms: Terms) -> Iterator[Terms]:
    """ "There is a cat on the mat"."""
    if [term.key for term in terms[:2]] == ["there", "be"]:
        for at in range(3, len(terms)):
            if terms[at].form == "ing":
                form = "past" if terms[1].form == "past" else "present"
                yield (*terms[2:at], terms[at]._replace(form=form, text=""), *terms[at + 1 :])
            elif terms[at].key in grammar.PREPOSITIONS - {"of"}:
                yield (*terms[2:at], terms[1], *terms[at:])


def _active(terms: Terms) -> Iterator[Terms]:
    """ "The vase was given to me by Ana"."""
    for be, by in product(_where(terms, "be")[:1], _where(terms, "by")):
        verb = be + 1 + (be + 1 < by and terms[be + 1].key in vocabulary.MOBILE | {"not", "never", "being"})
        if not 0 < be < verb < by or _has(terms[:by], _JOINTS - {"and"}):
            continue
        start = be - sum(term.key in grammar.MODALS or term.key == "not" for term in terms[max(be - 2, 1) : be])
        if terms[verb].form == "past" or (is_finite(terms[verb]) and not terms[verb].form):
            past = terms[be].form == terms[verb].form == "past"
            action = terms[verb]._replace(form="past" if past else "present", text="")
            for end in range(by + 2, len(terms) + 1):
                if end == len(terms) or terms[end].key in _LEADS | _TIMES | vocabulary.TIME_MODIFIERS:
                    helpers = (*terms[start:be], *(term for term in terms[be + 1 : verb] if term.key != "being"))
                    yield (*terms[by + 1 : end], *helpers, action, *terms[:start], *terms[verb + 1 : by], *terms[end:])


def _chinese_active(terms: Terms) -> Iterator[Terms]:
    """ "树被风吹倒了" and "风把树吹倒了" both become "风吹倒树了"."""
    if len(marks := _where(terms, "被", "把", "将")) != 1 or _has(terms, _JOINTS):
        return
    at = marks[0]
    end = len(terms) - (terms[-1].key == "了")
    if terms[at].key == "被":
        start = next((n for n in range(at) if not _is_time(terms, n)), at)
        stop = next((n for n in range(at, start, -1) if not _is_time(terms, n - 1)), start)
        if end - at > 2:
            yield (*terms[:start], *terms[stop:at], *terms[at + 1 : end], *terms[start:stop], *terms[end:])
    elif terms[at].key == "将":
        # It also marks the future, but not in a clause that is complete or that puts something somewhere.
        if end < len(terms) or _where(terms[at + 3 :], "入", "到"):
            yield (*terms[:at], Term("把"), *terms[at + 1 :])
    else:
        for verb in range(at + 2, end):
            yield (*terms[:at], *terms[verb:end], *terms[at + 1 : verb], *terms[end:])


def _dative(terms: Terms) -> Iterator[Terms]:
    """ "Ana gave the vase to me"."""
    for verb, to in product(range(len(terms)), _where(terms, "to")):
        if terms[verb].key in vocabulary.GIVING and verb + 1 < to < len(terms) - 1:
            receiver = terms[to + 1]
            if receiver.key in grammar.SUBJECT_PRONOUNS or (receiver.strictness and not terms[verb + 1].strictness):
                yield (*terms[: verb + 1], receiver, *terms[verb + 1 : to], *terms[to + 2 :])


def _owner_first(terms: Terms) -> Iterator[Terms]:
    """ "The capital of Peru"."""
    for of in _where(terms, "of"):
        start = max((at + 1 for at in range(of) if terms[at].key in _LEADS or terms[at].key == "be"), default=0)
        end = next(
            (at for at in range(of + 2, len(terms)) if terms[at].key in _LEADS or is_finite(terms[at])), len(terms)
        )
        owned, owner = terms[start:of], terms[of + 1 : end]
        if not _where((*owned, *owner), "of", "'s", "photo", "and"):
            yield (*terms[:start], *owner, Term("'s", text="'s"), *owned, *terms[end:])


def _listed(terms: Terms) -> Iterator[Terms]:
    """ "Bees and hens", when no word beside them could belong to only one."""
    joints = _where(terms, "and", "or", "和", "或")
    if len(joints) != 1 or not 0 < (at := joints[0]) < len(terms) - 1 or _has(terms, vocabulary.SEQUENCE):
        return
    first, second, rest = terms[at - 1], terms[at + 1], terms[at + 2 :]
    if any(term.form == "number" for term in terms[max(at - 5, 0) : at + 2]) or (at == 1 and is_finite(first)):
        return
    if not terms[at].key.isascii():
        # Where a Chinese word starts is unknown, so take both items to be of one length.
        for size in (len(terms) - at - 1, int(len(first.key) > 1 and len(second.key) > 1)):
            if 0 < size <= min(at, len(terms) - at - 1, 4):
                end = at + 1 + size
                yield (*terms[: at - size], *terms[at + 1 : end], terms[at], *terms[at - size : at], *terms[end:])
        return
    opens = at == 1 or first.form == "present" or is_finite(terms[at - 2]) or terms[at - 2].key in grammar.PREPOSITIONS
    if opens and (not rest or (at == 1 and is_finite(rest[0])) or first.form == second.form == "present"):
        yield (*terms[: at - 1], second, terms[at], first, *rest)


def _particle_first(terms: Terms) -> Iterator[Terms]:
    """ "Takes her boots off" and "takes off her boots"."""
    for at in _where(terms, "off", "on", "up", "down", "out", "away", "back"):
        if at + 1 == len(terms) or terms[at + 1].key in _LEADS:
            for verb in range(max(at - 4, 0), at - 1):
                if terms[verb].key in vocabulary.SEPARABLE and not _has(terms[verb:at], _JOINTS | _LEADS):
                    yield (*terms[: verb + 1], terms[at], *terms[verb + 1 : at], *terms[at + 1 :])


def _attributive(terms: Terms) -> Iterator[Terms]:
    """ "A cat that is black" and "a black cat"; "a cat that is on the mat" and "a cat on the mat"."""
    for at in _where(terms[:-2], "that", "which", "who"):
        if at and (terms[at + 1].key, terms[at + 1].form) == ("be", "s") and terms[at - 1].key != PAUSE:
            quality = terms[at + 2]
            if quality.key in vocabulary.COLORS | vocabulary.SIZES:
                yield (*terms[: at - 1], quality, terms[at - 1], *terms[at + 3 :])
            elif quality.key in grammar.PREPOSITIONS and terms[at - 1].key not in vocabulary.REPORTING:
                yield (*terms[:at], *terms[at + 2 :])


def _casualties(terms: Terms) -> Iterator[Terms]:
    """ "Nine injured in ferry crash" and "Ferry crash injures nine"."""
    for at in _where(terms[:6], "kill", "injure")[:1]:
        counted = any(term.form == "number" for term in terms[:at]) and not _where(terms, "be")
        if counted and terms[at].form == "past" and _where(terms[at + 1 : at + 2], "in", "by"):
            end = next((n for n in range(at + 3, len(terms)) if terms[n].key in _LEADS), len(terms))
            if terms[end - 1].key in vocabulary.EVENTS and not _has(terms, _JOINTS):
                yield (*terms[at + 2 : end], Term(terms[at].key, "present"), *terms[:at], *terms[end:])


def _place_first(terms: Terms) -> Iterator[Terms]:
    """ "Floods in Peru" and "Peru floods"."""
    for at in _where(terms[:-1], "in"):
        if at and terms[at - 1].key in vocabulary.EVENTS and terms[at + 1].text[:1].isupper():
            yield (*terms[: at - 1], terms[at + 1], terms[at - 1], *terms[at + 2 :])


def _phrases_swapped(terms: Terms) -> Iterator[Terms]:
    """ "Plays with a ball in the yard" and "plays in the yard with a ball". Two places may lie one in the other."""
    starts = [at for at, term in enumerate(terms) if term.key in grammar.PREPOSITIONS]
    if len(starts) == 2 and not _has(terms, _JOINTS | vocabulary.NEGATIONS):
        first, second = starts
        leads = {terms[first].key, terms[second].key}
        free = leads == {"from", "to"} or ("with" in leads and bool(leads & {"in", "on", "at"}))
        if free and first and is_finite(terms[first - 1]) and first + 1 < second < len(terms) - 1:
            yield (*terms[:first], *terms[second:], *terms[first:second])


def _mirrored(terms: Terms) -> Iterator[Terms]:
    """ "Ana is the captain", where both sides name one thing."""
    if len(verbs := _where(terms, "be", "是")) == 1 and not _has(terms, _JOINTS | vocabulary.NEGATIONS):
        left, verb, right = terms[: verbs[0]], terms[verbs[0]], terms[verbs[0] + 1 :]
        if left and right and (verb.key == "是" or right[0].article == "the" or _has(right, grammar.POSSESSIVES)):
            yield (right[0]._replace(article=""), *right[1:], verb, *left)


def _is_time(terms: Terms, at: int) -> bool:
    term, after = terms[at], terms[at + 1].key if at + 1 < len(terms) else ""
    if term.form == "number":
        before = terms[at - 1].key if at else ""
        return (
            after in _TIMES
            or before in grammar.MONTHS
            or (before in vocabulary.TIME_PREPOSITIONS and len(term.key) > 3)
        )
    return term.key in _TIMES or (term.key in vocabulary.TIME_MODIFIERS and after in _TIMES)


def _adverbs_last(terms: Terms) -> Iterator[Terms]:
    """ "Every day I usually walk", in a single clause that says when only once."""
    times = [at for at in range(len(terms)) if _is_time(terms, at)]
    if times:
        start, end = times[0], times[-1] + 1
        start -= start > 0 and terms[start - 1].key in vocabulary.TIME_PREPOSITIONS
        rest = (*terms[:start], *terms[end + (start == 0 and _where(terms, PAUSE)[:1] == [end]) :])
        attached = _where(terms[end : end + 1], "'s", "的", "of", "前", "后") or _has(
            terms[start - 1 : start], grammar.PREPOSITIONS
        )
        joints = [at for at, term in enumerate(rest) if term.key in _JOINTS]
        in_name = all(0 < at < len(rest) - 1 and rest[at].key == "and" and not rest[at].text for at in joints)
        if end - times[0] == len(times) and not attached and in_name:
            terms = (*rest, *terms[start:end])
            yield terms
    adverbs = [at for at, term in enumerate(terms) if term.key in vocabulary.MOBILE - {"also"}]
    if len(adverbs) == 1 and not _has(terms, vocabulary.NEGATIONS):
        at = adverbs[0]
        rest = (*terms[:at], *terms[at + 1 + (_where(terms, PAUSE)[:1] == [1] and at == 0) :])
        if not _has(rest, _JOINTS):
            yield (*rest, Term(terms[at].key))


def _reason_last(terms: Terms) -> Iterator[Terms]:
    """ "因为下雨，所以他没来" and "他没来，因为下雨"."""
    if len(pauses := _where(terms, PAUSE)) == 1 and 0 < pauses[0] < len(terms) - 2:
        first, second = terms[: pauses[0]], terms[pauses[0] + 1 :]
        if first[0].key in ("因为", "如果"):
            yield (*second[second[0].key == "所以" :], terms[pauses[0]], *first)
        elif second[0].key == "因为" and second[1].key in ("他", "她") and len(_where(terms, "他", "她")) == 1:
            yield (*first, terms[pauses[0]], second[0], *second[2:])


def _subject_first(terms: Terms) -> Iterator[Terms]:
    """ "咖啡我只喝黑的" and "我咖啡只喝黑的"."""
    for at in _where(terms[:-1], "我")[:1]:
        if at and terms[at + 1].key in vocabulary.AFTER_SUBJECT and not _has(terms[:at], _JOINTS):
            yield (terms[at], *terms[:at], *terms[at + 1 :])


def _placed(terms: Terms) -> Iterator[Terms]:
    """ "Pours it into a pan" and "pours it in a pan"."""
    for at in _where(terms, "into", "onto"):
        if _has(terms[:at], vocabulary.PLACING):
            yield (*terms[:at], Term(terms[at].key[:2]), *terms[at + 1 :])


def _moving(terms: Terms) -> Iterator[Terms]:
    """ "Walks down the street" is "on" it, and "runs through the snow" is "in" it."""
    for at in _where(terms[:-1], "down", "along", "through"):
        ground, key = (vocabulary.TERRAIN, "in") if terms[at].key == "through" else (vocabulary.WAYS, "on")
        if terms[at + 1].key in ground and _where(terms[:at], "walk", "run", "ride", "drive", "jog"):
            yield (*terms[:at], Term(key), *terms[at + 1 :])


def _described(terms: Terms) -> Iterator[Terms]:
    """ "A black small dog"."""
    for at in range(len(terms) - 2):
        if terms[at].key in vocabulary.COLORS and terms[at + 1].key in vocabulary.SIZES:
            yield (*terms[:at], terms[at + 1], terms[at], *terms[at + 2 :])


def _dressed(terms: Terms) -> Iterator[Terms]:
    """ "A man wearing a red hat sings" and "a man in a red hat sings"."""
    for at in _where(terms[:4], "wear", "with"):
        describes = at and terms[at].form in ("", "ing", "present") and not any(map(is_finite, terms[:at]))
        if describes and _has(terms[at + 1 : at + 4], vocabulary.CLOTHES) and any(map(is_finite, terms[at + 2 :])):
            yield (*terms[:at], Term("in"), *terms[at + 1 :])


def _headline(terms: Terms) -> Iterator[Terms]:
    """ "Peru's coast is open" and "Peru coast open"."""
    short = tuple(t for t in terms if t.key != "'s")
    yield short
    if [(t.key, t.form) for t in short[:2]] in ([("it", ""), ("be", "s")], [("this", ""), ("be", "s")]):
        yield short[2:]
    for at in _where(short[:-1], "be")[:1]:
        if short[at].form == "s" and not is_finite(short[at + 1]):
            yield (*short[:at], *short[at + 1 :])


def _completed(terms: Terms) -> Iterator[Terms]:
    """ "吃了饭" and "吃饭了"; after a verb that names its own result, 了 adds nothing."""
    if len(marks := _where(terms, "了")) == 1 and not _has(terms, _JOINTS | vocabulary.NEGATIONS):
        at = marks[0]
        yield (*terms[:at], *terms[at + 1 :], terms[at])
        if terms[at - 1].key in ("入", "到", "过", "出", "得到", "赢得"):
            yield (*terms[:at], *terms[at + 1 :])
