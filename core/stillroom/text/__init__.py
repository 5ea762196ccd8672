"""Text helpers that several stages share, for English and Chinese."""

from stillroom.text.sentences import sentences
from stillroom.text.tokens import count_tokens
from stillroom.text.words import script, terms

__all__ = ["count_tokens", "script", "sentences", "terms"]
