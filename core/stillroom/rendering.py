"""How memories read in a reply: dated, attributed, and marked where currency is in question."""

from collections.abc import Hashable, Sequence

from attrs import frozen

from stillroom.links import Relation
from stillroom.records import Record
from stillroom.results import Status
from stillroom.values import Scored


@frozen
class Pick:
    """A candidate that the reply should hold if it can."""

    scored: Scored
    status: Status = "current"
    standing: Relation = ""
    """Whether it replaced an earlier version, or has a rival."""
    excerpt: str = ""
    """The passage that matched, if the memory is long."""
    reason: str = ""
    """Why it is here, if not by its own rank."""


def section(record: Record, under: str = "/") -> tuple[Hashable, str]:
    """Return what tells this record's section of a reply from the others, and the section's heading."""
    directory = "" if record.path == under else record.path
    if record.kind == "turn":
        day = record.at.date().isoformat()
        return (record.session, directory, day), f"{day} {directory}".strip() + ":"
    if record.kind == "passage":
        heading = record.metadata.get("heading", "")
        return (record.refs[0], heading), f"{record.path} > {heading}:" if heading else f"{record.path}:"
    return directory, f"{directory}:" if directory else ""


def line(pick: Pick, text: str) -> str:
    """Return a pick's entry. Later lines are indented, so that no text can pose as another entry."""
    record = pick.scored.record
    if record.kind == "passage":
        return text.strip("\n").rstrip()
    body = "\n  ".join(text.strip().splitlines())
    said = f"{record.speaker}: {body}" if record.speaker else body
    if record.kind == "turn":
        return said if record.speaker else f"- {said}"
    day = record.said.date().isoformat()
    if pick.status == "disputed":
        day += ", may be outdated"
    elif pick.standing == "replaces" and pick.status == "current":
        day = f"current since {day}"
    elif pick.standing == "rivals":
        day += ", latest"
    if record.expires:
        day += f", {'expired' if pick.status == 'expired' else 'until'} {record.expires.date().isoformat()}"
    return f"- [{day}] {said}"


def render(lines: Sequence[tuple[Record, str]], under: str = "/") -> str:
    """Lay out entries by section, the best section first. Turns and passages keep their own order."""
    sections: dict[tuple[Hashable, str], list[tuple[Record, str]]] = {}
    for record, text in lines:
        sections.setdefault(section(record, under), []).append((record, text))
    blocks = []
    for (_, heading), members in sections.items():
        texts = [text for _, text in sorted(members, key=lambda member: member[0].place)]
        blocks.append("\n".join([heading, *texts] if heading else texts))
    return "\n\n".join(blocks)
