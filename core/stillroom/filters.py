"""Which records a call to a store is about."""

from collections.abc import Collection

from attrs import frozen

from stillroom.paths import is_under
from stillroom.records import Record, micros


@frozen(kw_only=True)
class Filter:
    """A record must meet every condition that is not None.

    A collection is met by any of its members, so an empty one is met by nothing. It may be of any
    size. Times are in microseconds. `matches` is the definition that every store must agree with.
    """

    ids: Collection[str] | None = None
    without: Collection[str] = ()
    """Ids to leave out."""
    kinds: Collection[str] | None = None
    under: str = "/"
    paths: Collection[str] | None = None
    tags: Collection[str] | None = None
    keys: Collection[str] | None = None
    refs: Collection[str] | None = None
    places: Collection[int] | None = None
    speaker: str | None = None
    """The empty string asks for records with no speaker."""
    session: str | None = None
    since: int | None = None
    """`at` is this or later."""
    until: int | None = None
    """`at` is this or earlier."""
    live_at: int | None = None
    """`expiry` is later than this."""
    arrived_after: int | None = None
    max_sensitivity: int | None = None

    @property
    def is_empty(self) -> bool:
        """Whether an empty collection rules out every record."""
        choices = (self.ids, self.kinds, self.paths, self.tags, self.keys, self.refs, self.places)
        return any(choice is not None and not choice for choice in choices)

    def matches(self, record: Record) -> bool:
        return (
            (self.ids is None or record.id in self.ids)
            and record.id not in self.without
            and (self.kinds is None or record.kind in self.kinds)
            and is_under(record.path, self.under)
            and (self.paths is None or record.path in self.paths)
            and (self.tags is None or any(tag in self.tags for tag in record.tags))
            and (self.keys is None or record.key in self.keys)
            and (self.refs is None or any(ref in self.refs for ref in record.refs))
            and (self.places is None or record.place in self.places)
            and self.speaker in (None, record.speaker)
            and self.session in (None, record.session)
            and (self.since is None or micros(record.at) >= self.since)
            and (self.until is None or micros(record.at) <= self.until)
            and (self.live_at is None or record.expiry > self.live_at)
            and (self.arrived_after is None or record.arrival > self.arrived_after)
            and (self.max_sensitivity is None or record.sensitivity <= self.max_sensitivity)
        )
