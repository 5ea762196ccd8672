"""Statements that announce a change, and leave no doubt of what they change."""

from collections.abc import Sequence

from stillroom.text import grammar, terms
from stillroom.text.wording import PAUSE
from stillroom.values import Verdict
from stillroom_rules import kinds
from stillroom_rules.claims import Claim, Token, Tokens, keys, kinds_of, tags_of
from stillroom_rules.frames import APART, Ruling, is_han

_DWELLS = (
    ("live", "in"),
    ("reside", "in"),
    ("be", "live", "in"),
    ("be", "base", "in"),
    ("住在",),
    ("住",),
    ("定居", "在"),
)
_MOVES = (("move", "to"), ("relocate", "to"), ("settle", "in"), ("搬到",), ("搬去",), ("搬家", "到"), ("移居",))
_CHANGE_VERBS = frozenset({"switch", "move", "retime", "resize", "rename"})
_SPEAKERS = ([], ["i"], ["we"], ["我"], ["我", "们"])
_WHEN = frozenset({"fresh", "now"})


def announced(old: Claim, new: Claim) -> Ruling:
    """Rule on a move, a switch or a stop; return None if the newer statement is no such thing."""
    if old.negations or not old.tags.isdisjoint(("unsure", "before", "passing")):
        return None
    if not new.tags.isdisjoint(("unsure", "also", "before")) or "will" in keys(new.frame):
        return None
    before, after = keys(old.subject), keys(new.subject)
    if before != after and not (not after and before in _SPEAKERS):
        return None
    if _instead(old, new):
        return Verdict("replaces", "the newer one names the value that it replaces")
    if new.negations:
        return None
    return _moved(old, new) or _stopped(old, new) or _switched(old, new)


def _action(claim: Claim) -> Tokens:
    """Return the predicate without words for when, or a leading "has"."""
    tokens = tuple(t for t in claim.predicate if t.tags.isdisjoint(_WHEN) or t.key in ("back", "new", "old"))
    return tokens[1:] if len(tokens) > 1 and tokens[0].key == "have" and tokens[1].form == "past" else tokens


def _home(claim: Claim) -> Tokens:
    action = tuple(token for token in _action(claim) if token.key != "back")
    if keys(action[1:2]) == ["from"] and keys(action[3:4]) == ["to"]:
        action = (action[0], *action[3:])
    for pattern in _DWELLS + _MOVES:
        if tuple(keys(action[: len(pattern)])) == pattern and (
            not action[0].key.isascii() or (action[0].form == "past") == (pattern in _MOVES)
        ):
            place = action[len(pattern) :]
            place = place[:1] if keys(place[1:2]) == ["from"] and len(place) == 3 else place
            named = (len(place) == 1 and place[0].form == "proper" and not place[0].article) or is_han(place)
            return place if named and kinds_of(place) <= {"country"} else ()
    return ()


def _moved(old: Claim, new: Claim) -> Ruling:
    was, now = _home(old), _home(new)
    if not was or not now:
        return None
    if keys(was) == keys(now):
        return APART
    # A town may lie in the country that was named before.
    return Verdict("replaces" if kinds_of(was) == kinds_of(now) else "rivals", "the same subject lives elsewhere")


def _stopped(old: Claim, new: Claim) -> Ruling:
    action = keys(_action(new))
    start = 2 if action[:2] == ["give", "up"] else 1
    if action[:1] in (["stop"], ["quit"], ["cease"]) or start == 2:
        rest, habit = action[start:], keys(old.predicate)
        habit = habit[1:] if habit[:1] == ["be"] else habit
        if rest and rest == habit and not old.is_event and _action(new)[start].form == "ing":
            return Verdict("replaces", "the newer one says that it has stopped")
    return None


def _instead(old: Claim, new: Claim) -> bool:
    """ "I use spaces instead of tabs" after "I use tabs"."""
    said, was = keys(new.predicate), keys(old.predicate)
    for joint in (["instead", "of"], ["rather", "than"]):
        for at in range(2, len(said) - 2):
            if said[at : at + 2] == joint and not (old.is_event or new.is_event or new.negations):
                dropped = said[at + 2 :]
                lead = was[: -len(dropped)]
                return (
                    was[-len(dropped) :] == dropped
                    and 0 < len(lead) < at <= len(lead) + 2
                    and said[: len(lead)] == lead
                )
    return False


def _switched(old: Claim, new: Claim) -> Ruling:
    action = _action(new)
    action = action[1:] if keys(action[:1]) == ["be"] else action
    if not action or old.is_event or action[0].tags.isdisjoint(_CHANGE_VERBS) or PAUSE in keys(action):
        return None
    parts = _by_preposition(action[1:])
    value = parts.pop("to", ()) if action[0].key.isascii() else parts.pop("", ())
    origin = _stems(parts.pop("from", ()))
    scope = _stems([token for part in parts.values() for token in part])
    held = [token for token in old.predicate if token.is_content and "light" not in token.tags]
    left = [token for token in held if not _stems([token]) & scope]
    if not value or not left or not scope <= _stems(held) or _stems(value) & _stems(left) and not _are_values(left):
        return None
    if keys(value) == keys(left) or ("many" in old.predicate[0].tags and old.predicate[0] in left):
        return None
    alike = bool(kinds_of(left) & kinds_of(value)) and all(token.kinds for token in (*left, *value))
    if _are_values(left):
        # "Moved to Friday" says nothing of the hour, and one of two weekly classes may be the other.
        clear = alike and kinds_of(left) == kinds_of(value) and (not origin or origin == _stems(left))
    elif origin:
        clear = origin == _stems(left)
    else:
        same_purpose = bool(scope & _stems(old.predicate[:1])) and len(left) == len(value) == 1
        clear = alike or (same_purpose and "switch" in action[0].tags and not (kinds_of(left) and kinds_of(value)))
    return Verdict("replaces", "the newer one announces a change of this value") if clear else None


def _are_values(tokens: Sequence[Token]) -> bool:
    return all(token.form == "number" or not token.kinds.isdisjoint(kinds.TIMES) for token in tokens)


def _by_preposition(tokens: Tokens) -> dict[str, Tokens]:
    parts: dict[str, Tokens] = {}
    preposition = ""
    for token in tokens:
        if token.key in grammar.PREPOSITIONS:
            preposition = token.key
        elif token.is_content and "light" not in tags_of([token]) and token.key != "back":
            parts[preposition] = (*parts.get(preposition, ()), token)
    return parts


def _stems(tokens: Sequence[Token]) -> set[str]:
    return {stem for token in tokens for stem in terms(token.text)}
