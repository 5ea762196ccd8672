"""Statements that announce a change, and leave no doubt of what they change."""

import re
from collections.abc import Sequence

from stillroom.text import grammar, terms
from stillroom.text.wording import PAUSE
from stillroom.values import Verdict
from stillroom_rules import kinds
from stillroom_rules.claims import Claim, Token, Tokens, keys, kinds_of, parse, tags_of
from stillroom_rules.slots import APART, Ruling, is_han_name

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
_SPEAKERS: tuple[list[str], ...] = ([], ["i"], ["we"], ["我"], ["我", "们"])
_ANNOUNCED = Verdict("replaces", "the newer one announces a change of this value")
_BREAK = re.compile(r"[!;。！；]|(?<=[a-z]{3})\. |, so | and (?=(?:I|we)\b)")
_WHEN = frozenset({"fresh", "now"})


def announced(old: Claim, new: Claim) -> Ruling:
    """Rule on a move, a switch or a stop; return None if the newer statement is no such thing."""
    if old.negations or old.is_indefinite or not old.tags.isdisjoint(("unsure", "before", "passing")):
        return None
    if not new.tags.isdisjoint(("unsure", "also", "before")) or "will" in keys(new.frame):
        return None
    if _renamed(old, new) or _corrected(old, new):
        return Verdict("replaces", "the newer one corrects or renames what the older names")
    before, after = keys(old.subject), keys(new.subject)
    if before != after and not (not after and before in _SPEAKERS):
        return _switched_within(old, new)
    if _instead(old, new):
        return Verdict("replaces", "the newer one names the value that it replaces")
    if new.negations:
        return None
    return _moved(old, new) or _stopped(old, new) or _switched(old, new)


def opening(text: str) -> str | None:
    """Return a text's first statement, if what follows neither narrows it nor takes it back."""
    cut = _BREAK.search(text, 8)
    if cut is None:
        return None
    rest = parse(text[cut.end() :])
    narrows = not rest.tags.isdisjoint(("unsure", "also", "still", "but")) or len(rest.predicate) < 2
    return None if narrows else text[: cut.start()]


def _renamed(old: Claim, new: Claim) -> bool:
    """ "Heron has been renamed Egret" after "the tool is called Heron"."""
    action = _action(new)
    named = keys(old.predicate[:2]) in (["be", "call"], ["be", "name"]) and len(old.predicate) == 3
    return (
        named and keys(new.subject) == keys(old.predicate[2:]) and "rename" in tags_of(action[:2]) and not new.negations
    )


def _corrected(old: Claim, new: Claim) -> bool:
    """ "Sorry, Ana earns $900" after "Ana's salary is $700"."""
    if "correct" not in new.tags or old.is_compound or new.negations:
        return False
    start = max((at + 1 for at, token in enumerate(new.frame) if token.key == PAUSE), default=0)
    before, after = ([token for token in tokens if token.is_content] for tokens in (old.frame, new.frame[start:]))
    was, now = ([token for token in tokens if token.kinds] for tokens in (before, after))
    # All that may differ, besides the value, is one word for the attribute.
    gone = [token for token in before if not token.kinds and token.key not in keys(after)]
    come = [token for token in after if not token.kinds and token.key not in keys(before)]
    topics = {tag for tag in tags_of(gone) & tags_of(come) if tag.startswith("topic:")}
    reworded = len(gone) == len(come) == 1 and bool(topics) and gone[0] in old.subject and come[0] not in new.subject
    return reworded and bool(was) and _are_values(was) and kinds_of(was) == kinds_of(now) and keys(was) != keys(now)


def _switched_within(old: Claim, new: Claim) -> Ruling:
    """ "Heron was migrated to Gradle" after "Heron's modules are built with Maven"."""
    action = [token for token in _action(new) if token.is_content]
    held = [token for token in old.predicate if token.kinds]
    if (
        len(action) != 2
        or len(held) != 1
        or new.negations
        or old.is_event
        or old.is_compound
        or "many" in tags_of(old.predicate)
    ):
        return None
    verb, value = action
    tool = value.kinds & held[0].kinds & set(kinds.TOOLS) and value.key != held[0].key and "to" in keys(new.predicate)
    named = new.subject and set(keys(new.subject)) <= set(keys(old.subject)) and any(t.is_name for t in new.subject)
    return _ANNOUNCED if tool and named and not verb.tags.isdisjoint(("switch", "move")) else None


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
            named = (len(place) == 1 and place[0].form == "proper" and not place[0].article) or is_han_name(place)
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
    if not value or not left or not scope <= _stems(held) or (_stems(value) & _stems(left) and not _are_values(left)):
        return None
    if kinds_of(value) & kinds_of(left) & {"indent"} and not scope:
        # Between tabs and spaces even a liking is a choice of one.
        left = (
            [token for token in left if token.kinds]
            if all(t.kinds or t.key == "like" or "topic:indent" in t.tags for t in left)
            else left
        )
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
    return _ANNOUNCED if clear else None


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
