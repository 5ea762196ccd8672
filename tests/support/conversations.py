"""Made-up conversations, and how much of them a prompt cache could reuse."""

import random
from itertools import takewhile

from stillroom.text import count_tokens

_WHO = ["The importer", "Our scheduler", "That migration", "The billing job", "Her prototype", "The search page"]
_DOES = ["depends on", "slows down", "writes to", "was moved behind", "no longer needs", "keeps retrying"]
_WHAT = ["the audit table", "a nightly snapshot", "the old queue", "two read replicas", "the vendor's gateway"]


def chatter(messages, seed=0):
    """Yield alternating messages: a sentence or two from the user, two to five from the assistant."""
    rng = random.Random(seed)
    for n in range(messages):
        length = rng.randint(2, 5) if n % 2 else rng.randint(1, 2)
        parts = ((*map(rng.choice, (_WHO, _DOES, _WHAT)), rng.randrange(10_000)) for _ in range(length))
        text = " ".join(f"{who} {does} {what} in build {build}." for who, does, what, build in parts)
        yield {"role": "assistant" if n % 2 else "user", "text": text}


def cacheable_share(session, messages):
    """Read the window after each of the user's messages, as an agent does before it calls a model.

    Return the share of all those tokens that were whole messages, unchanged, within the boundary
    that the read before had reported.
    """
    cached, total, marked = 0, 0, ""
    for message in messages:
        session.push(**message)
        if message["role"] == "user":
            window = session.context()
            lines = zip(marked.split("\n"), window.text.split("\n"), strict=False)
            kept = "\n".join(old for old, _ in takewhile(lambda both: both[0] == both[1], lines))
            cached, total = cached + count_tokens(kept), total + window.tokens
            marked = window.text[: window.cache_control.characters]
    return cached / total
