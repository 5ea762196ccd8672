"""Stand-ins for the model and the clock."""

from datetime import UTC, datetime, timedelta
from zlib import crc32

import numpy as np
from attrs import define

from stillroom import hookimpl
from stillroom.text import terms
from stillroom.values import Model


@define(eq=False)
class HashEmbedder:
    """A text's vector is the sum of a fixed random vector for each of its terms."""

    name: str = "hash"
    dimensions: int = 128
    embedded: int = 0

    @hookimpl
    def describe_model(self):
        return Model(name=self.name, dimensions=self.dimensions, baseline=0.0, scripts=("latin", "han", "other"))

    @hookimpl
    def embed(self, texts):
        self.embedded += len(texts)
        return np.array([sum(map(self._vector, terms(text))) for text in texts], np.float32)

    def _vector(self, term):
        return np.random.default_rng(crc32(term.encode())).standard_normal(self.dimensions)


@define
class Clock:
    now: datetime = datetime(2026, 6, 1, 12, tzinfo=UTC)

    def __call__(self):
        return self.now

    def advance(self, **delta):
        self.now += timedelta(**delta)
