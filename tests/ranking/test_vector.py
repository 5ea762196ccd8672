import pytest
from support.fakes import HashEmbedder

from stillroom import Stillroom
from stillroom.errors import ConfigError
from stillroom.testing.ranker import RankerContract
from stillroom_vector.ranker import Vector


class TestContract(RankerContract):
    @pytest.fixture
    def plugin(self):
        return Vector()


def test_it_fills_the_limit_however_unrelated(tmp_path):
    with Stillroom(tmp_path, config={"embedder": HashEmbedder(), "ranker": {"use": "vector"}}) as room:
        assert room.recall("volcanoes").hits == ()
        room.remember_many([{"text": text} for text in ("Oolong tea", "A bicycle chain", "Spare keys")])
        assert len(room.recall("volcanoes", limit=2).hits) == 2


def test_it_says_so_when_there_are_no_vectors(tmp_path):
    with Stillroom(tmp_path, config={"embedder": {"use": "none"}, "ranker": {"use": "vector"}}) as room:
        room.remember("Oolong tea")
        with pytest.raises(ConfigError, match="needs an embedder"):
            room.recall("tea")
