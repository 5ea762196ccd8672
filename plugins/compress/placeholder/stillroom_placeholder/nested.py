"""JSON and XML, read as nested values and sketched in less and less detail."""

import json
from collections.abc import Iterator
from typing import Any

from attrs import frozen

from stillroom.text.clipping import clip
from stillroom_placeholder import cues
from stillroom_placeholder.cues import Interest

_DEEPEST = 40
_DETAILS = [(50, 200, 400, 12), (20, 60, 200, 8), (10, 40, 120, 6), (5, 30, 80, 5), (3, 20, 60, 4)]
_DETAILS += [(2, 12, 40, 3), (1, 8, 40, 3), (1, 5, 24, 2), (1, 3, 24, 1), (0, 2, 16, 1), (0, 1, 16, 0)]
"""How many items, keys and characters are shown, and down to what depth."""
_ERROR_LENGTH = 6
"""How many times longer than other strings an error may be."""


class _Number(str):
    """A number as it was written."""

    __slots__ = ()


@frozen
class _Node:
    label: str
    """Its key; empty for an item of a list."""
    text: str
    """A plain value as JSON, or a container's brackets."""
    children: list["_Node"]
    """The most telling first."""
    position: int
    failed: bool
    words: str
    """What a query is matched with."""


def sketches(text: str, interest: Interest) -> Iterator[str]:
    """Yield shorter and shorter sketches of JSON, JSON Lines or XML; nothing for other text."""
    value = _from_xml(text) if text.startswith("<") else _from_json(text) if text.startswith(("{", "[")) else None
    if value is not None:
        root = _weigh("", value, 0, 0, interest)
        for detail in _DETAILS:
            yield _draw(root, *detail)
        if root.failed:
            while root.children and (failed := [child for child in root.children if child.failed]):
                root = failed[0]
            yield f"{root.label}: {_draw(root, *_DETAILS[-4])}".removeprefix(": ")


def _from_json(text: str) -> Any:
    decoder = json.JSONDecoder(parse_float=_Number, parse_int=_Number, parse_constant=_Number, strict=False)
    values = []
    start = 0
    try:
        while start < len(text):
            value, start = decoder.raw_decode(text, start)
            values.append(value)
            while text[start : start + 1].isspace():
                start += 1
    except (ValueError, RecursionError):
        return None
    return values if len(values) > 1 else values[0]


def _from_xml(text: str) -> Any:
    from xml.etree import ElementTree

    # An entity can expand without bound.
    if "<!ENTITY" in text:
        return None
    try:
        root = ElementTree.fromstring(text)
    except (ElementTree.ParseError, ValueError):
        return None

    def name(tag: str) -> str:
        return tag.rpartition("}")[2]

    def value(element: ElementTree.Element, depth: int) -> Any:
        members: dict[str, list[Any]] = {}
        for child in element if depth < _DEEPEST else ():
            members.setdefault(name(child.tag), []).append(value(child, depth + 1))
        own = " ".join("".join([element.text or "", *(child.tail or "" for child in element)]).split())
        fields: dict[str, Any] = {f"@{name(key)}": each for key, each in element.attrib.items()}
        fields |= {key: each[0] if len(each) == 1 else each for key, each in members.items()}
        return fields | {"#text": own} if fields and own else fields or own

    return {name(root.tag): value(root, 0)}


def _weigh(label: str, value: Any, position: int, depth: int, interest: Interest) -> _Node:
    if not isinstance(value, dict | list):
        text = value if isinstance(value, _Number) else json.dumps(value, ensure_ascii=False)
        failed = text.strip('"').lower() not in cues.NOTHING and cues.is_error(f"{label} {text}")
        return _Node(label, text, [], position, failed, f"{label} {text}" if interest.asked else "")
    pairs = list(value.items()) if isinstance(value, dict) else [("", each) for each in value]
    children = [_weigh(*pair, n, depth + 1, interest) for n, pair in enumerate(pairs if depth < _DEEPEST else ())]
    words = [child.words for child in children]
    worth = interest.of_each(words, [child.failed for child in children])
    children.sort(key=lambda c: -worth[c.position] - (c.label.lstrip("@").lower() in cues.TELLING_KEYS))
    failed = any(child.failed for child in children) or (bool(children) and cues.is_error(label))
    brackets = "{}" if isinstance(value, dict) else "[]"
    return _Node(label, brackets, children, position, failed, " ".join([label, *interest.hits(" ".join(words))]))


def _draw(node: _Node, items: int, keys: int, length: int, depth: int) -> str:
    """An error is followed down however deep it lies."""
    if not node.children:
        most = length * (_ERROR_LENGTH if node.failed else 1)
        return clip(node.text, most, len) + '"' if node.text[0] == '"' and len(node.text) > most else node.text
    is_list = node.text == "[]"
    room = (items if is_list else keys) if depth > 0 else 0
    failed = [child for child in node.children[room:] if child.failed][: max(keys // 2, 1)]
    shown = node.children[:room] + failed or node.children[: keys * node.failed]
    parts = [
        ("" if is_list else f"{json.dumps(child.label, ensure_ascii=False)}: ")
        + _draw(child, items, keys, length, depth - 1)
        for child in sorted(shown, key=lambda child: child.position)
    ]
    if len(shown) < len(node.children):
        parts.append(f"… {len(node.children)} {'items' if is_list else 'keys'}{' in all' * bool(shown)}")
    return f"{node.text[0]}{', '.join(parts)}{node.text[1]}"
