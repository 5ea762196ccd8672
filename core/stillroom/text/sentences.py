"""Sentence splitting."""

import sentencex


def sentences(text: str) -> list[str]:
    """Split a text so that the pieces, joined, are the text again."""
    return list(sentencex.segment("en", text))
