"""The `claude-code` verb."""

from pathlib import Path

import click

from stillroom.commands import Invocation

_project = click.option("--project", is_flag=True, help="Use this directory's .claude/settings.local.json.")


@click.group("claude-code")
def claude_code() -> None:
    """Give Claude Code a memory for each project."""


@claude_code.command()
@_project
@click.option("--budget", type=click.IntRange(100, 2000), default=600, show_default=True, help="Tokens per answer.")
@click.option("--shared", is_flag=True, help="Also read, in every project, the space that --space names.")
@click.pass_obj
def install(call: Invocation, project: bool, budget: int, shared: bool) -> None:
    """Add the hooks to Claude Code's settings."""
    import shlex
    import sys

    from stillroom import config
    from stillroom_claude_code import settings

    if call.space != "default" and not shared:
        raise click.UsageError("Each project has its own space. To read this one as well, add --shared.")
    # Opening checks the config now, rather than on every prompt.
    folder = call.open().folder
    options = {"folder": folder, "budget": budget, "shared": shared and call.space}
    if (named := config.locate(call.config, folder)) and named != folder / config.FILE_NAME:
        options["config"] = named.absolute()
    # Hooks run in the project's directory; -P keeps its files from being imported in place of ours.
    words = [Path(sys.executable).as_posix(), "-P", *settings.MARK.split()]
    command = shlex.join(words + [f"--{name}={value}" for name, value in options.items() if value])
    changed = settings.update(file := settings.locate(project), command)
    text = f"Installed the hooks in {file}." if changed else f"{file} already has the hooks."
    call.show({"settings": str(file), "changed": changed, "command": command}, text)


@claude_code.command()
@_project
@click.pass_obj
def uninstall(call: Invocation, project: bool) -> None:
    """Remove the hooks. The memories stay."""
    from stillroom_claude_code import settings

    changed = settings.update(file := settings.locate(project), None)
    text = f"Removed the hooks from {file}." if changed else f"{file} has none of Stillroom's hooks."
    call.show({"settings": str(file), "changed": changed}, text)


@claude_code.command()
@click.argument("directory", type=click.Path(file_okay=False, path_type=Path), default=".")
@click.pass_obj
def space(call: Invocation, directory: Path) -> None:
    """Print the name of a project's space, for other verbs' --space."""
    from stillroom_claude_code import projects

    name = projects.space(directory)
    call.show({"space": name}, name)
