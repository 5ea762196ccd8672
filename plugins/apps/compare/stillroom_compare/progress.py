"""Progress on standard error: a bar on a terminal, and elsewhere a line now and then."""

import sys
from time import monotonic
from typing import Self

import click

from stillroom_cli.terminal import harmless

_SECONDS_BETWEEN_LINES = 20


class Bar:
    def __init__(self, label: str, length: int) -> None:
        self._label, self._last_line = harmless(label), monotonic()
        self._bar = click.progressbar(length=length, label=self._label, file=sys.stderr)

    def __enter__(self) -> Self:
        self._bar.__enter__()
        return self

    def __exit__(self, *exception: object) -> None:
        self._bar.render_finish()

    def advance(self, done: int) -> None:
        self._bar.update(done)
        if not sys.stderr.isatty() and monotonic() > self._last_line + _SECONDS_BETWEEN_LINES:
            self._last_line = monotonic()
            click.echo(f"{self._label}: {self._bar.pct:.0%}", err=True)
