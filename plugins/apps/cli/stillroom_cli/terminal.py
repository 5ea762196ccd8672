"""Writing to a terminal or a pipe: always UTF-8, and never an escape sequence that came from stored text."""

import io
import re
import sys

import click

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)")


def use_utf8() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def harmless(text: str) -> str:
    """Spell out control characters. The spelling is JSON's, so JSON text keeps its meaning."""
    return _CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def say(text: str) -> None:
    click.echo(harmless(text), nl=not text.endswith("\n"))


def warn(text: str) -> None:
    click.echo(harmless(text), err=True)
