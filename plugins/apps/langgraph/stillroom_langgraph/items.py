"""How a LangGraph item is kept: as a document whose metadata holds the value, and whose text is what to search."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, Literal
from urllib.parse import quote, unquote

from langgraph.store.base import Item, get_text_at_path

from stillroom import Memory

SOURCE = "langgraph"
_SUFFIX = ".item"
"""No namespace label holds a period, so a key never takes a namespace's path."""
_RESERVED = re.compile(r"[%/\\\x00-\x1f\x7f]")


def directory(root: str, namespace: Sequence[str]) -> str:
    return "/".join([root, *map(_segment, namespace)]) or "/"


def path(root: str, namespace: Sequence[str], key: str) -> str:
    return "/".join([root, *map(_segment, namespace), _segment(key) + _SUFFIX])


def text(key: str, value: Mapping[str, Any], index: Literal[False] | list[str] | None) -> str:
    if index is None:
        lines = list(_leaves(value, ""))
    else:
        lines = [found for field in index or () for found in get_text_at_path(dict(value), field)]
    return "\n".join(lines).strip() or f"Item {key}"


def current(root: str, versions: Sequence[Memory]) -> dict[str, Item]:
    """Return the items that these memories hold now, by path, in order of creation."""
    first: dict[str, Memory] = {}
    found = {}
    for each in versions:
        if each.kind == "document" and each.source == SOURCE and each.path.endswith(_SUFFIX):
            created = first.setdefault(each.path, each).at
            if each.status == "current":
                *namespace, key = map(unquote, each.path.removeprefix(f"{root}/").removesuffix(_SUFFIX).split("/"))
                updated = max(created, datetime.fromisoformat(each.metadata["updated"]))
                value = each.metadata["value"]
                found[each.path] = Item(
                    value=value, key=key, namespace=tuple(namespace), created_at=created, updated_at=updated
                )
    return {path: found[path] for path in first if path in found}


def _segment(label: str) -> str:
    """Escape what a path would refuse or normalise, so that two labels never share a directory."""
    if not unicodedata.is_normalized("NFC", label):
        return quote(label, safe="")
    return _RESERVED.sub(lambda match: f"%{ord(match[0]):02X}", label)


def _leaves(value: object, name: str) -> Iterator[str]:
    if isinstance(value, Mapping):
        for field, each in value.items():
            yield from _leaves(each, f"{name}.{field}" if name else str(field))
    elif isinstance(value, list | tuple):
        for each in value:
            yield from _leaves(each, name)
    else:
        yield f"{name}: {value}"
