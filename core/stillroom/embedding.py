"""Getting vectors from the configured embedder, through the caches."""

import threading
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from functools import cached_property
from hashlib import blake2b

import numpy as np
from attrs import evolve

from stillroom import calibration
from stillroom.errors import ConfigError, InputError
from stillroom.manager import Manager
from stillroom.records import Vectors
from stillroom.values import Model, Purpose

_REMEMBERED = 2048
_PURPOSES: tuple[Purpose, ...] = ("query", "document")


class Embedder:
    def __init__(self, plugins: Manager) -> None:
        self._plugins = plugins
        self._recent: OrderedDict[str, bytes] = OrderedDict()
        self._lock = threading.Lock()

    @cached_property
    def model(self) -> Model | None:
        """The configured model as its plugin describes it; None if the stage is off."""
        for call in self._plugins.calls("embedder", "describe_model"):
            if not isinstance(model := call(), Model):
                raise call.broken("something other than a Model")
            return model
        return None

    @cached_property
    def calibrated(self) -> Model | None:
        """The configured model with its score range, measured if the plugin does not know it."""
        if self.model is None or self.model.baseline is not None:
            return self.model
        baseline, scripts = calibration.measure(lambda texts: self.embed(texts, "document"))
        return evolve(self.model, baseline=baseline, scripts=scripts)

    def check(self, stored: Model | None, size: int | None = None) -> None:
        """Refuse to mix a space's vectors with another model's, or with one of this `size`."""
        if stored and self.model and stored.name != self.model.name:
            raise ConfigError(
                f"Embedder mismatch: this space's vectors were made by {stored.name}, but the config names "
                f"{self.model.name}. Go back to the first, or run `stillroom reindex` to change over."
            )
        known = stored or self.model
        if size and known and known.dimensions not in (None, size):
            raise InputError(f"The vector has {size} dimensions, but {known.name} makes {known.dimensions}.")

    def embed(self, texts: Sequence[str], purpose: Purpose) -> Vectors:
        """Return a vector of length 1 for each of at least one text."""
        keys = [self._key(text, purpose) for text in texts]
        with self._lock:
            known = {key: self._recent[key] for key in keys if key in self._recent}
        missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
        for call in self._plugins.calls("cache", "cache_get") if missing else ():
            values = call.each(len(missing), bytes | None, keys=list(missing))
            known |= {key: value for key, value in zip(missing, values, strict=True) if value}
            missing = {key: text for key, text in missing.items() if key not in known}
        if missing:
            fresh = dict(
                zip(missing, map(np.ndarray.tobytes, self._compute([*missing.values()], purpose)), strict=True)
            )
            for call in self._plugins.calls("cache", "cache_put"):
                call(values=fresh)
            known |= fresh
        with self._lock:
            self._recent.update((key, known[key]) for key in keys[-_REMEMBERED:])
            while len(self._recent) > _REMEMBERED:
                self._recent.popitem(last=False)
        return np.frombuffer(b"".join(known[key] for key in keys), np.float32).reshape(len(keys), -1)

    def forget(self, texts: Iterable[str]) -> None:
        """Drop these texts' vectors from the caches."""
        if keys := [self._key(text, purpose) for text in texts for purpose in _PURPOSES]:
            with self._lock:
                for key in keys:
                    self._recent.pop(key, None)
            for call in self._plugins.calls("cache", "cache_drop"):
                call(keys=keys)

    def _key(self, text: str, purpose: Purpose) -> str:
        name = self.model.name if self.model else ""
        return blake2b(f"{name}\0{purpose}\0{text}".encode(), digest_size=16).hexdigest()

    def _compute(self, texts: list[str], purpose: Purpose) -> Vectors:
        [call] = self._plugins.calls("embedder", "embed")
        vectors = np.asarray(call(texts=texts, purpose=purpose), np.float32)
        if vectors.ndim != 2 or len(vectors) != len(texts):
            raise call.broken(f"an array of shape {vectors.shape} for {len(texts)} texts")
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        if not (np.isfinite(lengths) & (lengths > 0)).all():
            raise call.broken("a vector that is all zeros or not finite")
        unit: Vectors = vectors / lengths
        return unit
