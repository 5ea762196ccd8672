"""The commented config that `init` writes, made from the installed plugins' own descriptions."""

import json
from textwrap import wrap

import attrs

from stillroom import discovery
from stillroom.config import DEFAULTS
from stillroom.hooks import REQUIRED

_HEAD = """\
# Stillroom's config. Every setting is commented out and shows its default.
# To change one, remove the # from its line and from its [table].
#
# use = "none" turns a stage off, and [[table]] chains several plugins.
# "${NAME}" in a value reads an environment variable.
# `stillroom plugins NAME` lists a plugin's options, and `stillroom doctor` checks this file.
"""


def config() -> str:
    plugins = discovery.installed()
    blocks = [_HEAD]
    for stage in REQUIRED:
        offered = [plugin for plugin in plugins if plugin.stage == stage]
        default = DEFAULTS.get(stage, "none")
        if offered:
            lines = [f"#[{stage}]", f"# Installed: {', '.join(each.name for each in offered)}.", f'#use = "{default}"']
            lines += [line for plugin in offered if plugin.name == default for line in settings(plugin)]
            blocks.append("\n".join(lines) + "\n")
    return "\n".join(blocks)


def options(plugin: discovery.Plugin) -> list[dict[str, object]]:
    """Import a plugin, and describe what its table may set."""
    loaded = plugin.load()
    return [
        {"name": each.alias, "default": _plain(each.default), "description": each.metadata.get("description", "")}
        for each in (attrs.fields(loaded) if attrs.has(loaded) else ())
        if each.init
    ]


def settings(plugin: discovery.Plugin) -> list[str]:
    """Return each option as a description and a commented-out line of TOML."""
    lines = []
    for each in options(plugin):
        lines += [f"# {line}" for line in wrap(str(each["description"]), 100)]
        name, default = each["name"], each["default"]
        lines.append(f"# {name} is not set by default." if default is None else f"#{name} = {json.dumps(default)}")
    return lines


def _plain(value: object) -> object:
    """Return a default that JSON and TOML spell alike, or else None."""
    if isinstance(value, list | tuple):
        items = [_plain(each) for each in value]
        return None if None in items else items
    return value if isinstance(value, str | int | float) and value not in (float("inf"), -float("inf")) else None
