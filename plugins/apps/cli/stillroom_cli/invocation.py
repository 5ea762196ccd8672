"""The options that every verb takes, and the memory that they name."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from stillroom_cli import terminal

if TYPE_CHECKING:
    from stillroom import Stillroom


class Invocation:
    """One run of the command, as `stillroom.commands.Invocation` describes it."""

    def __init__(self) -> None:
        self.folder: Path | None = None
        self.config: Path | None = None
        self.space = "default"
        self.json = False
        self._room: Stillroom | None = None

    def open(self) -> Stillroom:
        if self._room is None:
            from stillroom import Stillroom

            self._room = Stillroom(self.folder, config=self.config, space=self.space)
        return self._room

    def show(self, result: object, text: str) -> None:
        if self.json:
            import json

            from stillroom.results import to_json

            text = json.dumps(to_json(result), ensure_ascii=False)
        if text:
            terminal.say(text)

    def close(self) -> None:
        if self._room is not None:
            self._room.close()


def add_shared_options(command: click.Command) -> None:
    """Give a command and its subcommands the shared options, but for any whose name it has taken."""
    taken = {name for parameter in command.params for name in parameter.opts}
    for name, settings in _SHARED.items():
        if name not in taken:
            command.params.append(click.Option([name], expose_value=False, callback=_note, **settings))
    if isinstance(command, click.Group):
        for each in command.commands.values():
            add_shared_options(each)


def _note(context: click.Context, option: click.Parameter, value: object) -> None:
    if value is None or value is False:
        return
    # An unset shell variable must not quietly select the user's own memory.
    if value == "":
        raise click.BadParameter("it is empty.")
    given = Path(str(value)).expanduser() if option.name in ("folder", "config") else value
    setattr(context.ensure_object(Invocation), str(option.name), given)


_SHARED: dict[str, dict[str, Any]] = {
    "--folder": {"type": click.Path(file_okay=False), "help": "The memory folder. Also STILLROOM_FOLDER."},
    "--config": {"type": click.Path(dir_okay=False), "help": "The config file. Also STILLROOM_CONFIG."},
    "--space": {"metavar": "NAME", "help": "The space to work in.  [default: default]"},
    "--json": {"is_flag": True, "help": "Print JSON."},
}
