"""A link says how two facts stand to each other. It is a record of its own, one per pair."""

from datetime import datetime
from typing import Literal, Self

from attrs import frozen

from stillroom.records import Entry, Record, digest

Relation = Literal["replaces", "rivals", ""]
BOTH = "~both"


@frozen
class Link:
    ends: tuple[str, str]
    relation: Relation = ""
    """What a resolver found. "replaces" means that they are versions of one fact, which time orders."""
    reason: str = ""
    family: str = ""
    """A label that all links between versions of one fact share, so that one call fetches them."""
    ruling: str = ""
    """What a person or an agent decided, which overrides `relation`: the id that stands, or `BOTH`."""

    @property
    def id(self) -> str:
        return "~link:" + digest(*sorted(self.ends))

    @property
    def standing(self) -> Relation:
        return "" if self.ruling else self.relation

    def to_entry(self, now: datetime) -> Entry:
        refs = (*self.ends, self.family) if self.family else self.ends
        note = {"ruling": self.ruling} if self.ruling else {}
        return Entry(
            Record(id=self.id, kind="link", at=now, key=self.relation, text=self.reason, refs=refs, metadata=note)
        )

    @classmethod
    def from_record(cls, record: Record) -> Self:
        first, second, *family = record.refs
        return cls((first, second), record.key, record.text, "".join(family), record.metadata.get("ruling", ""))  # type: ignore[arg-type]
