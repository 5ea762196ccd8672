"""Notes and transcripts in JSON and JSON Lines."""

import json
import re
from collections.abc import Iterator
from typing import Any

from stillroom.errors import InputError
from stillroom_importers import chats
from stillroom_importers.notes import Row, columns
from stillroom_importers.reports import Problem

_SPREAD = re.compile(r"\A\s*+[\[{] *+$|^[\]}]++ *+$", re.MULTILINE)


def parse(text: str) -> list[tuple[str, Any] | Problem]:
    """Return the items of one JSON value, or else each line's value, with where it stands."""
    try:
        whole = json.loads(text)
    except RecursionError:
        raise InputError("Its JSON is nested too deeply.") from None
    except ValueError as error:
        lines = [_line(f"line {n}", line) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
        objects = sum(not isinstance(each, Problem) and isinstance(each[1], dict | list) for each in lines)
        # Some lines of one value that is spread over many are valid alone, and must not be taken for rows.
        if not objects or _SPREAD.search(text):
            raise InputError(f"It is not valid JSON: {error}.") from None
        return lines
    if isinstance(whole, dict) and not _is_conversation(whole) and not chats.is_message(whole):
        lists = [value for value in whole.values() if isinstance(value, list)]
        named = columns(whole).get("text")
        if len(lists) == 1 and (named is None or whole[named] is lists[0]) and "stillroom" not in whole:
            whole = lists[0]
    return [(f"item {n}", each) for n, each in enumerate(whole, 1)] if isinstance(whole, list) else [("", whole)]


def rows(values: list[tuple[str, Any] | Problem], name: str) -> Iterator[Row | Problem]:
    """`name` is the session of messages that name none."""
    messages = [each for each in values if not isinstance(each, Problem) and chats.is_message(each[1])]
    yield from chats.turns(messages, name)
    for number, each in enumerate(values, 1):
        if isinstance(each, Problem):
            yield each
            continue
        where, value = each
        if isinstance(value, list) and any(map(chats.is_message, value)):
            value = {"messages": value}
        if _is_conversation(value):
            yield from chats.conversation(where, value, name if number == 1 else f"{name} {number}")
        elif isinstance(value, str):
            yield Row(where or "the note", {"text": value})
        elif not isinstance(value, dict):
            yield Problem(where or "the value", "It is neither an object nor a text.")
        elif not chats.is_message(value):
            yield Row(where or "the note", value)


def _line(where: str, line: str) -> tuple[str, Any] | Problem:
    try:
        return where, json.loads(line)
    except (ValueError, RecursionError) as error:
        return Problem(where, f"It is not valid JSON ({getattr(error, 'msg', 'too large or too deep')}).")


def _is_conversation(value: object) -> bool:
    return isinstance(value, dict) and isinstance(value.get("messages"), list)
