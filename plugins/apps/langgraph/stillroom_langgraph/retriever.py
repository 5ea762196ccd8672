"""`recall` as a LangChain retriever."""

from typing import Any

from langchain_core.callbacks import AsyncCallbackManagerForRetrieverRun, CallbackManagerForRetrieverRun
from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever
from langchain_core.runnables.config import run_in_executor
from pydantic import ConfigDict, Field

from stillroom import Stillroom, to_json


class StillroomRetriever(BaseRetriever):
    """Returns one document per hit. `options`, and the keywords of `invoke`, are those of `Stillroom.recall`."""

    # A misplaced filter must fail, not be ignored.
    model_config = ConfigDict(extra="forbid")

    room: Stillroom
    options: dict[str, Any] = Field(default_factory=dict)

    def _get_relevant_documents(
        self, query: str, *, run_manager: CallbackManagerForRetrieverRun, **options: Any
    ) -> list[Document]:
        options.pop("verbose", None)
        documents = []
        for hit in self.room.recall(query, **self.options | options).hits:
            metadata = to_json(hit)
            # Most chains put only the content in the prompt, so a doubt has to show there.
            text = metadata.pop("text") + (" (may be outdated)" if hit.status == "disputed" else "")
            documents.append(Document(text, id=hit.id, metadata=metadata))
        return documents

    async def _aget_relevant_documents(
        self, query: str, *, run_manager: AsyncCallbackManagerForRetrieverRun, **options: Any
    ) -> list[Document]:
        find = self._get_relevant_documents
        return await run_in_executor(None, find, query, run_manager=run_manager.get_sync(), **options)
