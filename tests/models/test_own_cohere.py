"""Runs against Cohere itself, and spends requests, when STILLROOM_TEST_COHERE_KEY is set."""

import os

import pytest

from stillroom import Stillroom
from stillroom.testing.embedder import EmbedderContract
from stillroom_cohere.embedder import CohereEmbedder

KEY = os.environ.get("STILLROOM_TEST_COHERE_KEY", "")
pytestmark = [pytest.mark.services, pytest.mark.skipif(not KEY, reason="STILLROOM_TEST_COHERE_KEY is not set")]


class TestContract(EmbedderContract):
    tolerance = 0.01

    @pytest.fixture
    def plugin(self):
        return CohereEmbedder(api_key=KEY)


def test_reranks(tmp_path):
    cohere = {"use": "cohere", "api_key": KEY}
    with Stillroom(tmp_path, config={"embedder": cohere, "ranker": [{"use": "vector"}, cohere]}) as room:
        wanted = room.remember("Nadia is allergic to penicillin")
        room.remember("Teo rides a bicycle to work")
        assert room.recall("Which antibiotic must we avoid?").hits[0].id == wanted.id
