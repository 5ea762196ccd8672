"""Having a chat model write, and checking what it wrote against what it read."""

from typing import Any

from attrs import frozen
from attrs.validators import ge

from stillroom import option
from stillroom.text import terms
from stillroom_ollama.connection import Connection

_SUPPORTED_SHARE = 0.7


@frozen(eq=False)
class Writer(Connection):
    model: str = option("llama3.2", "A chat model that the server has.")
    context: int = option(4096, "The model's context in tokens. Up to half is spent on the text.", validator=ge(1024))

    def _write(self, stage: str, instructions: str, text: str, most: int, schema: dict[str, Any] | None = None) -> str:
        messages = [{"role": "system", "content": instructions}, {"role": "user", "content": text}]
        options = {"temperature": 0, "seed": 0, "num_ctx": self.context, "num_predict": most}
        answer = self._service(stage, self.model)(
            lambda: self._ask(
                lambda client: client.chat(self.model, messages, think=False, format=schema, options=options)
            )
        )
        return (answer.message.content or "").strip()


def is_supported(claim: str, source: set[str]) -> bool:
    """Tell whether the source's terms hold most of a claim's words, and all its numbers and names."""
    words = set(terms(claim))
    names = [term for word in claim.split()[1:] if word[0].isupper() and word != "I" for term in terms(word)]
    exact = words.intersection(names) | {word for word in words if any(map(str.isdigit, word))}
    return bool(words) and exact <= source and len(words & source) >= _SUPPORTED_SHARE * len(words)
