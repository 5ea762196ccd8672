"""Finding verbs: this package's own, then those that other packages add."""

import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from importlib import import_module

import click

from stillroom.errors import PluginError

_SECTIONS = {
    "memories": "Memories",
    "rulings": "Versions",
    "tree": "Documents and directories",
    "lifecycle": "Conversations",
    "operations": "Upkeep",
    "setting_up": "Set-up",
}


def built_in() -> Iterator[tuple[str, dict[str, click.Command]]]:
    """Yield this package's verbs by section of the help. A verb is a module's command that is in no group."""
    for module, title in _SECTIONS.items():
        found = [v for v in vars(import_module(f"stillroom_cli.{module}")).values() if isinstance(v, click.Command)]
        nested = [each for group in found if isinstance(group, click.Group) for each in group.commands.values()]
        yield title, {str(command.name): command for command in found if command not in nested}


def own(name: str) -> click.Command | None:
    return next((verbs[name] for _, verbs in built_in() if name in verbs), None)


def added_names() -> list[str]:
    from stillroom import discovery

    return sorted({plugin.name for plugin in discovery.installed() if plugin.stage == "command"})


def added(name: str) -> click.Command:
    """Load another package's verb, or raise a `PluginError` that names the package."""
    from stillroom import discovery

    plugin = discovery.find("command", name)
    if own(name):
        raise PluginError(f"The {plugin} is ignored, because that verb is built in. Uninstall or rename it.")
    try:
        # What a plugin prints as it is imported is no part of the answer.
        with redirect_stdout(sys.stderr):
            command = plugin.load()
    except SystemExit as error:
        raise PluginError(f"The {plugin} exits when imported: {error.code}. Reinstall or remove it.") from error
    if not isinstance(command, click.Command):
        raise PluginError(f"The {plugin} is not a click command. Reinstall it, or tell its author.")
    return command


def survey() -> tuple[dict[str, click.Command], list[str]]:
    """Return the added verbs that work, and what is wrong with each of the others."""
    working, faults = {}, []
    for name in added_names():
        try:
            working[name] = added(name)
        except PluginError as error:
            faults.append(str(error))
    return working, faults
