"""How results read on a terminal."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from stillroom.results import Conflict, Context, Forgotten, Memory, Receipt, Stats

_PREVIEW = 160


def table(rows: Iterable[Sequence[str]]) -> str:
    """Align every column but the last."""
    listed = list(rows)
    widths = [max(map(len, column)) for column in zip(*listed, strict=True)][:-1]
    return "\n".join("  ".join([*map(str.ljust, row, widths), row[-1]]).rstrip() for row in listed)


def preview(text: str) -> str:
    line = " ".join(text[: 4 * _PREVIEW].split())
    return line if len(line) <= _PREVIEW and len(text) <= 4 * _PREVIEW else f"{line[:_PREVIEW]}…"


def receipt(result: Receipt, named: Mapping[str, Memory]) -> str:
    lines = [f"{result.outcome} {result.id}" + ("" if result.reason == "new" else f" ({result.reason})")]
    lines += [f"  replaces {id}: {preview(named[id].text)}" for id in result.replaced]
    lines += [f"  rivals {id}: {preview(named[id].text)}" for id in result.rivals]
    if (stored := named[result.id]).status == "upcoming":
        lines.append(f"  Recall leaves it out until {stored.at.date()}. A plan's date goes in its text, not in --at.")
    if result.rivals:
        lines.append("  Settle it with `stillroom supersede OLD_ID NEW_ID` or `stillroom keep-both A B`.")
    return "\n".join(lines)


def memories(listed: Iterable[Memory]) -> str:
    return table(
        (m.id, m.at.date().isoformat(), m.status, m.path, preview(f"{m.speaker}: {m.text}" if m.speaker else m.text))
        for m in listed
    )


def memory(found: Memory) -> str:
    from stillroom.records import Sensitivity
    from stillroom.results import to_json

    fields = to_json(found) | {"sensitivity": found.sensitivity and Sensitivity(found.sensitivity).name.lower()}
    rows = _rows({name: value for name, value in fields.items() if value and name not in ("text", "wordings")})
    rows += [("also said", f"{each.at.date()} {preview(each.text)}") for each in found.wordings]
    return f"{found.text}\n\n{table(rows)}"


def conflicts(listed: Sequence[Conflict]) -> str:
    return "\n\n".join(f"{memories([each.older, each.newer])}\n  {each.reason}" for each in listed)


def forgotten(result: Forgotten) -> str:
    text = f"Erased {len(result.ids):,} {'memory' if len(result.ids) == 1 else 'memories'}."
    if result.remaining:
        text += f"\nSource turns or other versions remain, and may say the same: {' '.join(result.remaining)}"
    return text


def stats(result: Stats) -> str:
    from stillroom.results import to_json

    return table(_rows({name: value for name, value in to_json(result).items() if value or value == 0}))


def explanation(context: Context, only: str | None) -> str:
    """Show the reply, then what became of each candidate, or of `only` that one."""
    trace = context.trace
    lines = [context.text, ""] if context.text else []
    lines.append(f"{context.tokens} tokens" + (f" of {trace.budget}" if trace.budget else "") + " used.")
    lines += trace.steps
    for each in [each for each in trace.decisions if each.id == only] or trace.decisions:
        signals = ", ".join(f"{name} {value:+.2f}" for name, value in each.signals.items() if round(value, 2))
        lines += ["", f"{each.outcome} {each.id}: {each.reason}" + (f" ({each.tokens} tokens)" if each.tokens else "")]
        lines += [f"  {each.path}  {preview(each.preview)}"] if each.preview else []
        lines += [f"  score {each.score:.2f}: {signals}"] if signals else []
    return "\n".join(lines)


def _rows(fields: Mapping[str, object]) -> list[tuple[str, str]]:
    def cell(value: object) -> str:
        if isinstance(value, dict):
            return ", ".join(f"{name or '(none)'}: {each}" for name, each in value.items())
        return ", ".join(value) if isinstance(value, list) else str(value)

    return [(name.replace("_", " "), " ".join(cell(value).splitlines())) for name, value in fields.items()]
