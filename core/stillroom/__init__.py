"""Stillroom: a memory layer for AI agents.

Names load on first use, so that a command line can import the package without importing numpy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from stillroom.errors import (
        ConfigError,
        InputError,
        ModelError,
        NotFoundError,
        PluginError,
        StillroomError,
        StoreError,
    )
    from stillroom.hooks import hookimpl
    from stillroom.options import option
    from stillroom.records import Record, Sensitivity
    from stillroom.results import Conflict, Context, Forgotten, Hit, Memory, Receipt, Stats, Trace, to_json
    from stillroom.room import Stillroom
    from stillroom.tree.results import Match, Moved, Node

__all__ = [
    "ConfigError",
    "Conflict",
    "Context",
    "Forgotten",
    "Hit",
    "InputError",
    "Match",
    "Memory",
    "ModelError",
    "Moved",
    "Node",
    "NotFoundError",
    "PluginError",
    "Receipt",
    "Record",
    "Sensitivity",
    "Stats",
    "Stillroom",
    "StillroomError",
    "StoreError",
    "Trace",
    "hookimpl",
    "option",
    "to_json",
]


def __getattr__(name: str) -> Any:
    if name in __all__:
        for module in ("errors", "options", "hooks", "records", "results", "room", "tree.results"):
            if found := getattr(import_module(f"stillroom.{module}"), name, None):
                globals()[name] = found
                return found
    raise AttributeError(f"module 'stillroom' has no attribute {name!r}")
