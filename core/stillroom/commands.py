"""What a command plugin is handed.

An entry point in the group `stillroom.command` names a verb and points to a `click.Command`, which
takes an `Invocation` with `@click.pass_obj`. The command line adds `--folder`, `--config`, `--space`
and `--json` to it, and turns a `StillroomError` into a message. Its module is imported for `--help`,
so it should import nothing slow at the top.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from pathlib import Path

    from stillroom.room import Stillroom


class Invocation(Protocol):
    folder: Path | None
    config: Path | None
    space: str
    json: bool

    def open(self) -> Stillroom:
        """Return the memory that the options name. It is closed when the command ends."""

    def show(self, result: object, text: str) -> None:
        """Print `text` or, with `--json`, `to_json(result)`."""
