"""The pinecone store's options."""

from pathlib import Path

from attrs import define

from stillroom import option
from stillroom.errors import ConfigError
from stillroom.remote.engine import Engine
from stillroom.remote.store import RemoteStore


@define(eq=False, slots=False, kw_only=True)
class PineconeStore(RemoteStore):
    """Records in Pinecone's serverless indexes, with a namespace for each space."""

    url: str = option("https://api.pinecone.io", "The address of Pinecone's control plane.")
    collection: str = option("stillroom", "The index of records. Each vector size adds one, named after it.")
    cloud: str = option("aws", "The cloud in which to create indexes.")
    region: str = option("us-east-1", "The region in which to create indexes.")

    title = "pinecone"
    embeds = False

    def engine(self, files: Path | None) -> Engine:
        if not self.api_key:
            raise ConfigError('The pinecone store needs a key: under [store], set api_key = "${PINECONE_API_KEY}".')
        from stillroom_pinecone.engine import PineconeEngine

        return PineconeEngine(self)
