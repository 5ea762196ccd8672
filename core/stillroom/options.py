"""Declaring a plugin's options."""

from typing import Any, TypeVar

from attrs import field

T = TypeVar("T")


def option(default: T, description: str, *, secret: bool = False, validator: Any = None) -> T:
    """Declare an attrs field that the config can set. A secret stays out of reprs and errors."""
    return field(default=default, validator=validator, repr=not secret, metadata={"description": description})
