"""A window as the message lists that OpenAI's and Anthropic's APIs accept."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from stillroom.lifecycle.slots import Slot
from stillroom.records import digest

Message = dict[str, Any]

_NO_RESULT = "[no result]"
_UNSAFE = re.compile(r"[^A-Za-z0-9_-]")
_LONGEST_ID = 40
_LONGEST_NAME = 64


def for_openai(units: Sequence[Sequence[Slot]]) -> list[list[Message]]:
    """Return each unit's messages. Every call is followed by exactly one result."""
    taken: set[str] = set()
    return [list(_unit(unit, taken)) for unit in units]


def for_anthropic(units: Sequence[Sequence[Message]], stable: int) -> dict[str, Any]:
    """Convert `for_openai`'s answer, and mark the end of the first `stable` units for caching."""
    system: list[Message] = []
    messages: list[Message] = []
    for number, unit in enumerate(units, 1):
        for message in unit:
            blocks = _blocks(message)
            role = "assistant" if message["role"] == "assistant" else "user"
            if message["role"] == "system" and not messages:
                system += blocks
            elif messages and messages[-1]["role"] == role:
                messages[-1]["content"] += blocks
            else:
                messages.append({"role": role, "content": blocks})
        if number == stable:
            blocks[-1]["cache_control"] = {"type": "ephemeral"}
    if units and (not messages or messages[0]["role"] != "user"):
        messages.insert(0, {"role": "user", "content": [{"type": "text", "text": "…"}]})
    return {"system": system, "messages": messages} if system else {"messages": messages}


def _unit(unit: Sequence[Slot], taken: set[str]) -> Iterator[Message]:
    first = unit[0]
    label = first.name or ("tool" if first.role == "tool" else "")
    text = f"{label}: {first.text}" if label and first.text else first.text
    if not (calls := first.calls):
        # Neither API takes a tool's message that answers no call.
        yield {"role": "user" if first.role == "tool" else first.role, "content": text}
        return
    ids = []
    for call in calls:
        usable = call.id not in taken and len(call.id) <= _LONGEST_ID and not _UNSAFE.search(call.id)
        ids.append(call.id if usable else "call_" + digest(first.turn.id, call.id))
        taken.add(ids[-1])
    functions = [{"name": _UNSAFE.sub("_", call.name)[:_LONGEST_NAME], "arguments": call.arguments} for call in calls]
    listed = [{"id": id, "type": "function", "function": each} for id, each in zip(ids, functions, strict=True)]
    yield {"role": "assistant", "content": text or None, "tool_calls": listed}
    for id, call in zip(ids, calls, strict=True):
        results = [slot.text for slot in unit[1:] if slot.turn.metadata["answers"] == call.id]
        yield {"role": "tool", "tool_call_id": id, "content": "\n".join(results) or _NO_RESULT}


def _blocks(message: Message) -> list[Message]:
    if message["role"] == "tool":
        return [{"type": "tool_result", "tool_use_id": message["tool_call_id"], "content": message["content"]}]
    # Anthropic refuses a last message of the assistant's that ends in white space.
    blocks = [{"type": "text", "text": message["content"].rstrip()}] if message["content"] else []
    for call in message.get("tool_calls", ()):
        name, values = call["function"]["name"], json.loads(call["function"]["arguments"])
        blocks.append({"type": "tool_use", "id": call["id"], "name": name, "input": values})
    return blocks
