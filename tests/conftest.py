import os

import pytest
from support.fakes import Clock, HashEmbedder

from stillroom import Stillroom

os.environ["ORT_DISABLE_TELEMETRY"] = "1"


@pytest.fixture(autouse=True)
def no_real_memory(monkeypatch, tmp_path):
    """Keep every test away from the developer's own folder and config."""
    monkeypatch.setenv("STILLROOM_FOLDER", str(tmp_path / "default-folder"))
    monkeypatch.delenv("STILLROOM_CONFIG", raising=False)


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def room(tmp_path, clock):
    """The default config, but for an embedder that needs no model."""
    with Stillroom(tmp_path / "memory", config={"embedder": HashEmbedder()}, clock=clock) as opened:
        yield opened


@pytest.fixture
def real_room(tmp_path, clock):
    with Stillroom(tmp_path / "real-memory", clock=clock) as opened:
        yield opened
