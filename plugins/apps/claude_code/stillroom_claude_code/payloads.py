"""Reading what Claude Code sends a hook. Only documented fields are used, and the transcript is never opened."""

import json
from typing import NamedTuple

from stillroom.errors import InputError
from stillroom_claude_code import projects

_SAID = {"UserPromptSubmit": "prompt", "Stop": "last_assistant_message"}


class Event(NamedTuple):
    name: str
    space: str
    session: str
    said: str
    """The user's prompt or the assistant's reply, if this event has one."""

    @property
    def wants_context(self) -> bool:
        return self.name in ("SessionStart", "UserPromptSubmit")


def parse(data: bytes, project: str | None) -> Event:
    """`project` is where Claude Code was started; the payload's cwd follows every `cd`."""
    try:
        payload = json.loads(data)
    except (ValueError, RecursionError):
        raise InputError("The hook's input is not JSON.") from None

    def field(name: str) -> str:
        if not isinstance(payload, dict) or not isinstance(value := payload.get(name), str) or "\0" in value:
            raise InputError(f"The hook's input has no {name}.")
        return value

    name = field("hook_event_name")
    said = payload.get(_SAID.get(name))
    # JavaScript's strings can hold half of a character.
    said = said.encode(errors="replace").decode() if isinstance(said, str) else ""
    return Event(name, projects.space(project or field("cwd")), field("session_id"), said)
