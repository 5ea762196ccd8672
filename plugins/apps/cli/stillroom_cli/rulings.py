"""The verbs that show and settle which version of a fact is current."""

import click

from stillroom.commands import Invocation
from stillroom_cli import views


@click.command()
@click.argument("id")
@click.pass_obj
def history(call: Invocation, id: str) -> None:
    """List every version of a memory, oldest first."""
    versions = call.open().history(id)
    call.show(versions, views.memories(versions))


@click.command()
@click.pass_obj
def conflicts(call: Invocation) -> None:
    """List the pairs of rivals that nobody has settled."""
    pairs = call.open().conflicts()
    call.show(pairs, views.conflicts(pairs) or "No conflicts.")


@click.command()
@click.argument("old_id")
@click.argument("new_id")
@click.pass_obj
def supersede(call: Invocation, old_id: str, new_id: str) -> None:
    """Rule that one fact replaces another."""
    call.open().supersede(old_id, new_id)
    _show_standing(call, old_id, new_id)


@click.command("keep-both")
@click.argument("a")
@click.argument("b")
@click.pass_obj
def keep_both(call: Invocation, a: str, b: str) -> None:
    """Rule that two facts are both true."""
    call.open().keep_both(a, b)
    _show_standing(call, a, b)


@click.command()
@click.argument("a")
@click.argument("b")
@click.pass_obj
def reopen(call: Invocation, a: str, b: str) -> None:
    """Take back the ruling between two facts."""
    call.open().reopen(a, b)
    _show_standing(call, a, b)


@click.command()
@click.argument("id")
@click.pass_obj
def expire(call: Invocation, id: str) -> None:
    """Take a memory out of recall, but keep it."""
    call.open().expire(id)
    _show_standing(call, id)


@click.command()
@click.argument("id")
@click.pass_obj
def restore(call: Invocation, id: str) -> None:
    """Undo an expiry or a supersession."""
    call.open().restore(id)
    _show_standing(call, id)


def _show_standing(call: Invocation, *ids: str) -> None:
    memories = [call.open().get(id) for id in ids]
    call.show(memories, views.memories(memories))
