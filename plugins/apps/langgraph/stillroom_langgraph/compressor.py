"""`distill` as a LangChain document compressor."""

from collections.abc import Sequence
from typing import Any

from langchain_core.callbacks import Callbacks
from langchain_core.documents import BaseDocumentCompressor, Document
from pydantic import ConfigDict, Field

from stillroom import Stillroom


class StillroomCompressor(BaseDocumentCompressor):
    """Folds repeats, keeps varied documents and shortens them. `options` are those of `Stillroom.distill`."""

    model_config = ConfigDict(arbitrary_types_allowed=True, extra="forbid")

    room: Stillroom
    options: dict[str, Any] = Field(default_factory=dict)

    def compress_documents(
        self, documents: Sequence[Document], query: str, callbacks: Callbacks | None = None
    ) -> list[Document]:
        chunks = [{"id": n, "text": each.page_content} for n, each in enumerate(documents) if each.page_content.strip()]
        kept = self.room.distill(chunks, query=query, **self.options).chunks
        return [documents[int(chunk.id)].model_copy(update={"page_content": chunk.text}, deep=True) for chunk in kept]
