"""Adding our hooks to a Claude Code settings file and taking them out, leaving all else as it was."""

import json
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any

from stillroom.errors import ConfigError

EVENTS = ("SessionStart", "UserPromptSubmit", "Stop", "PreCompact")
MARK = "-m stillroom_claude_code.hook"
_TIMEOUT = 10


def locate(project: bool) -> Path:
    """Return the user's settings, or this project's personal ones: the command holds this machine's paths."""
    if project:
        return Path.cwd() / ".claude" / "settings.local.json"
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").expanduser() / "settings.json"


def update(file: Path, command: str | None) -> bool:
    """Make `command` our only hook on each event, or with None remove ours. Return whether the file changed."""
    before = _read(file)
    hooks = {}
    for event, groups in before.get("hooks", {}).items():
        if event not in EVENTS or not groups:
            hooks[event] = groups
        elif kept := [rest for group in groups if (rest := _without_ours(group)) is not None]:
            hooks[event] = kept
    for event in EVENTS if command else ():
        ours = {"hooks": [{"type": "command", "command": command, "timeout": _TIMEOUT}]}
        hooks[event] = [*hooks.get(event, ()), ours]
    if hooks == before.get("hooks", {}):
        return False
    _write(file, before | {"hooks": hooks} if hooks else {k: v for k, v in before.items() if k != "hooks"})
    return True


def _without_ours(group: dict[str, Any]) -> dict[str, Any] | None:
    handlers = group.get("hooks", [])
    others = [each for each in handlers if MARK not in str(each.get("command"))]
    if len(others) == len(handlers):
        return group
    return group | {"hooks": others} if others else None


def _read(file: Path) -> dict[str, Any]:
    try:
        settings: dict[str, Any] = json.loads(file.read_text("utf-8-sig").strip() or "{}")
    except FileNotFoundError:
        return {}
    except (ValueError, RecursionError) as error:
        raise ConfigError(f"{file} is not valid JSON in UTF-8: {error}. Mend it first; it was left as is.") from None
    if not _is_sound(settings):
        raise ConfigError(f"{file} is not laid out as Claude Code's settings are. Mend it first; it was left as is.")
    return settings


def _is_sound(settings: object) -> bool:
    def objects(value: object) -> bool:
        return isinstance(value, list) and all(isinstance(each, dict) for each in value)

    if not isinstance(settings, dict) or not isinstance(hooks := settings.get("hooks", {}), dict):
        return False
    lists = [hooks.get(event, []) for event in EVENTS]
    return all(objects(groups) and all(objects(group.get("hooks", [])) for group in groups) for groups in lists)


def _write(file: Path, settings: dict[str, Any]) -> None:
    """Replace the file in one step, through any link to it, and keep its mode."""
    target = file.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        draft = Path(scratch, target.name)
        draft.write_text(json.dumps(settings, indent=2, ensure_ascii=False) + "\n", "utf-8", "backslashreplace")
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
