"""The chroma store's options."""

from pathlib import Path

from attrs import define

from stillroom import option
from stillroom.remote.engine import Engine
from stillroom.remote.store import RemoteStore


@define(eq=False, slots=False, kw_only=True)
class ChromaStore(RemoteStore):
    """Records in a Chroma server, or in Chroma embedded."""

    tenant: str = option("default_tenant", "The server's tenant.")
    database: str = option("default_database", "The tenant's database, which must exist.")

    title = "chroma"

    def engine(self, files: Path | None) -> Engine:
        from stillroom_chroma.engine import ChromaEngine

        return ChromaEngine(self, files)
