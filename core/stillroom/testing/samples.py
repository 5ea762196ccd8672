"""Seeded records and filters, drawn from small pools so that conditions often meet and often just miss."""

from collections.abc import Sequence
from datetime import timedelta, timezone
from random import Random
from typing import Any, TypeVar

import numpy as np

from stillroom.filters import Filter
from stillroom.records import EPOCH, MICROSECOND, NEVER, Entry, Record, Vectors, first_place

T = TypeVar("T")

NAMES = ("a", "A", "a ", "ab", "é", "e\u0301", "茶", "🎈", "x'y\"z\\", "%_*", "a,b", "{a}", "$and", "1", "~link")
PATHS = ("/", "/a", "/a/b", "/a/bc", "/ab", "/A", "/a b", "/a%", "/a_", "/a/b/c", "/茶/乌龙", "/it's")
KINDS = ("fact", "turn", "document", "passage", "link")
WORDS = ("tea", "oolong", "bike", "乌龙", "huế", "41", "c++", "it's", "and", "a.b", "x y")
# Neighbours here are equal as floats, which is how some engines compare numbers.
TIMES = (-(10**16), -1, 0, 1, 1_900_000_000_000_001, 1_900_000_000_000_003, 2 * 10**17, 2 * 10**17 + 1)
PLACES = (0, 1, 2, *(first_place("a session") + step for step in range(3)), 2**63 - 2, 2**63 - 1)
ARRIVALS = (0, 1, 1_800_000_000_000_000, 1_800_000_000_000_001, 2**62, 2**62 + 1)


def unit(*components: float) -> Vectors:
    vector = np.array(components, np.float32)
    return (vector / np.linalg.norm(vector)).astype(np.float32)


def direction(random: Random, size: int = 8) -> Vectors:
    return unit(*(random.gauss(0, 1) for _ in range(size)))


def note(id: str, text: str = "", vector: Vectors | None = None, **fields: Any) -> Entry:
    """Return an entry whose terms are its text's words."""
    return Entry(Record(id=id, text=text, **fields), tuple(text.split()), vector)


def _some(random: Random, pool: Sequence[T], most: int) -> tuple[T, ...]:
    return tuple(random.sample(pool, random.randint(0, min(most, len(pool)))))


def random_entries(random: Random, count: int) -> list[Entry]:
    ids = [*NAMES, *(f"id {number}" for number in range(count))][:count]
    zone = timezone(timedelta(hours=8))
    return [
        Entry(
            Record(
                id=id,
                kind=random.choice(KINDS),
                text=random.choice(("", "a\0b", *NAMES)),
                path=random.choice(PATHS),
                at=(EPOCH + random.choice(TIMES) * MICROSECOND).astimezone(zone),
                arrival=random.choice(ARRIVALS),
                expires=random.choice((None, EPOCH + random.choice(TIMES) * MICROSECOND)),
                key=random.choice(("", random.choice(NAMES))),
                tags=_some(random, NAMES, 3),
                speaker=random.choice(("", random.choice(NAMES))),
                session=random.choice(("", random.choice(NAMES))),
                sensitivity=random.randrange(4),
                source=random.choice(("", "chat", "a\0b", "茶")),
                refs=_some(random, NAMES, 2),
                place=random.choice(PLACES),
            ),
            tuple(random.choices(WORDS, k=random.randrange(4))),
            direction(random) if random.random() < 0.7 else None,
        )
        for id in ids
    ]


def random_filter(random: Random, ids: Sequence[str]) -> Filter:
    conditions: dict[str, Any] = {
        "ids": _some(random, ids, 40),
        "without": _some(random, ids, 40),
        "kinds": _some(random, KINDS, 4),
        "under": random.choice(PATHS),
        "paths": _some(random, PATHS, 6),
        "tags": _some(random, NAMES, 6),
        "keys": _some(random, ("", *NAMES), 8),
        "refs": set(_some(random, NAMES, 6)),
        "places": _some(random, PLACES, 4),
        "speaker": random.choice(("", random.choice(NAMES))),
        "session": random.choice(("", random.choice(NAMES))),
        "since": random.choice(TIMES),
        "until": random.choice(TIMES),
        "live_at": random.choice((*TIMES, NEVER - 1)),
        "arrived_after": random.choice(ARRIVALS),
        "max_sensitivity": random.randrange(4),
    }
    return Filter(**{name: conditions[name] for name in random.sample(list(conditions), random.choice((1, 1, 2, 3)))})
