"""The qdrant store's options."""

from pathlib import Path

from attrs import define

from stillroom.remote.engine import Engine
from stillroom.remote.store import RemoteStore


@define(eq=False, slots=False, kw_only=True)
class QdrantStore(RemoteStore):
    """Records in a Qdrant server, or in the client's local mode."""

    title = "qdrant"

    def engine(self, files: Path | None) -> Engine:
        from stillroom_qdrant.engine import QdrantEngine

        return QdrantEngine(self, files)
