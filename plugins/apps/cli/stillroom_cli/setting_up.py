"""The verbs that set Stillroom up and check it."""

import click

from stillroom import folders
from stillroom.commands import Invocation
from stillroom.errors import NotFoundError, StillroomError
from stillroom_cli import terminal, verbs, views


@click.command()
@click.pass_obj
def init(call: Invocation) -> None:
    """Create the memory folder and a commented config.

    An existing config is left as it is. No other verb needs this one first.
    """
    from stillroom import config
    from stillroom_cli import template

    folder = folders.make_private(folders.locate(call.folder))
    file = config.locate(call.config, folder) or folder / config.FILE_NAME
    if created := not file.exists():
        text = template.config()
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch(0o600, exist_ok=False)
        file.write_text(text, "utf-8")
    result = {"folder": str(folder), "config": str(file), "created": created}
    call.show(result, f"Wrote {file}" if created else f"{file} exists, and was left as it is.")


@click.command()
@click.argument("name", required=False)
@click.pass_obj
def plugins(call: Invocation, name: str | None) -> None:
    """List the installed plugins, or one plugin's options.

    A * marks those that the config uses.
    """
    from stillroom import config, discovery

    if name is not None:
        _describe(call, name)
        return
    try:
        chosen = config.load(call.config, folders.locate(call.folder))
    except StillroomError as error:
        # This list is what one needs to mend a config.
        terminal.warn(f"Warning: {error}")
        chosen = {}
    used = {(choice.stage, choice.use) for chain in chosen.values() for choice in chain}
    found = [(plugin, (plugin.stage, plugin.name) in used) for plugin in discovery.installed()]
    shown = ("stage", "name", "distribution", "version", "summary")
    result = [{field: getattr(plugin, field) for field in shown} | {"used": mark} for plugin, mark in found]
    rows = ((p.stage, f"{p.name}{'*' * mark}", f"{p.distribution} {p.version}", p.summary) for p, mark in found)
    call.show(result, views.table(rows))


@click.command()
@click.pass_obj
def doctor(call: Invocation) -> None:
    """Check the config, each back end and the model.

    The exit code is 1 if anything fails.
    """
    from stillroom import config
    from stillroom.operations.checking import Check

    folder = folders.locate(call.folder)
    try:
        room = call.open()
    except StillroomError as error:
        checks = [Check("config", False, str(error))]
    else:
        source = config.locate(call.config, folder) or "the defaults"
        checks = [Check("config", True, f"{source}, for the memory in {folder}"), *room.check()]
    checks += [Check("command", False, fault) for fault in verbs.survey()[1]]
    call.show(checks, views.table(("ok" if each.ok else "FAILED", each.name, each.detail) for each in checks))
    if not all(each.ok for each in checks):
        click.get_current_context().exit(1)


def _describe(call: Invocation, name: str) -> None:
    from stillroom import discovery
    from stillroom_cli import template

    found = [plugin for plugin in discovery.installed() if plugin.name == name and plugin.stage != "command"]
    if not found:
        raise NotFoundError(f"No stage has a plugin named {name!r}. `stillroom plugins` lists them.")
    result = [{"stage": plugin.stage, "name": name, "options": template.options(plugin)} for plugin in found]
    tables = ("\n".join([f"[{plugin.stage}]", f'use = "{name}"', *template.settings(plugin)]) for plugin in found)
    call.show(result, "\n\n".join(tables))
