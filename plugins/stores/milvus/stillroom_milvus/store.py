"""The milvus store's options."""

import os
from pathlib import Path

from attrs import define

from stillroom import option
from stillroom.remote.engine import Engine
from stillroom.remote.store import RemoteStore


@define(eq=False, slots=False, kw_only=True)
class MilvusStore(RemoteStore):
    """Records in a Milvus server, or in Milvus Lite."""

    api_key: str = option("", "The server's token, or user:password.", secret=True)

    title = "milvus"
    separator = "_"

    def engine(self, files: Path | None) -> Engine:
        # On import, pymilvus copies a nearby .env into the environment, where it could redirect Stillroom.
        was = os.environ.get("PYTHON_DOTENV_DISABLED")
        os.environ["PYTHON_DOTENV_DISABLED"] = "1"
        try:
            from stillroom_milvus.engine import MilvusEngine
        finally:
            if was is None:
                os.environ.pop("PYTHON_DOTENV_DISABLED", None)
            else:
                os.environ["PYTHON_DOTENV_DISABLED"] = was
        return MilvusEngine(self, files)
