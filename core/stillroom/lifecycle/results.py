"""What the calls on sessions, briefings and chunks return."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from attrs import field, frozen


@frozen
class SessionInfo:
    name: str
    budget: int
    preserve_recent: int
    threshold: float | None
    tokens: int
    entries: int
    created: datetime
    updated: datetime


@frozen
class Pushed:
    ids: tuple[str, ...]
    """Each message's turn in the transcript, repeats included."""
    accepted: int
    deduplicated: int
    """Repeats, and retries of messages that were already stored."""
    compressed: int
    evicted: int
    tokens: int
    """What the window now costs at most."""
    budget: int


@frozen
class WindowEntry:
    id: str
    role: str
    text: str
    """As much of it as the window holds."""
    level: str
    """"full", "sentences" or "placeholder"."""
    tokens: int
    original_tokens: int
    at: datetime
    age: float
    """In seconds."""
    importance: float
    speaker: str = ""
    source: str = ""


@frozen
class Prefix:
    """The start of a prompt that a provider can cache."""

    entries: int
    tokens: int
    characters: int
    """Where it ends in the text."""
    hash: str


@frozen
class Window:
    text: str
    tokens: int
    budget: int
    entries: tuple[WindowEntry, ...]
    messages: list[dict[str, Any]]
    """For OpenAI's chat completions."""
    anthropic: dict[str, Any]
    """The `messages`, and the `system` if there is one, for Anthropic's API, with the cache marker set."""
    cache_control: Prefix
    """What stays byte for byte until the next compaction."""

    def __str__(self) -> str:
        return self.text


@frozen
class Learned:
    id: str
    text: str
    path: str
    source: str
    """The id of the turn that said it."""
    replaced: tuple[str, ...] = ()
    rivals: tuple[str, ...] = ()


@frozen
class Rejected:
    source: str
    reason: str


@frozen
class Committed:
    """The difference that a commit made to long-term memory."""

    turns: int = 0
    """How many turns were read: those that no earlier commit had."""
    stored: tuple[Learned, ...] = ()
    updated: tuple[Learned, ...] = ()
    conflicts: tuple[Learned, ...] = ()
    duplicates: tuple[Learned, ...] = ()
    rejected: tuple[Rejected, ...] = ()
    case: Learned | None = None
    pattern: Learned | None = None
    """The pattern that the case formed or brought up to date."""


@frozen
class Brief:
    text: str
    tokens: int
    sections: Mapping[str, tuple[str, ...]]
    """The ids shown under each heading."""

    def __str__(self) -> str:
        return self.text


@frozen
class Chunk:
    id: str
    text: str
    score: float | None
    cluster: int
    merged: tuple[str, ...] = ()
    """The ids of the chunks that it stands for."""
    metadata: Mapping[str, Any] = field(factory=dict)
    cache_control: Any = None


@frozen
class Step:
    """What one stage of `distill` left."""

    chunks: int
    tokens_in: int
    tokens_out: int
    milliseconds: float = field(eq=False)


@frozen
class Distilled:
    text: str
    tokens: int
    chunks: tuple[Chunk, ...]
    input_count: int
    input_tokens: int
    """Like each stage's figures, the sum over the chunks, without the blank lines that join them in `text`."""
    cluster_count: int
    prefix: Prefix
    stages: Mapping[str, Step]
    """Those that ran, in order, of "embed", "cluster", "select" and "compress"."""

    def __str__(self) -> str:
        return self.text
