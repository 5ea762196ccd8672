import pytest

from stillroom.errors import ConfigError
from stillroom.testing.conflict import ConflictContract
from stillroom.testing.deduplicator import DeduplicatorContract, pair
from stillroom_band.plugin import Band
from stillroom_cosine.plugin import Cosine


class TestCosine(DeduplicatorContract):
    @pytest.fixture
    def plugin(self):
        return Cosine()

    def test_merges_by_distance_alone(self, plugin):
        reasons = plugin.deduplicate([pair("Locker 41", "Locker 42", each) for each in (0.86, 0.84, None)])
        assert list(map(bool, reasons)) == [True, False, False]


class TestBand(ConflictContract):
    @pytest.fixture
    def plugin(self):
        return Band()

    def test_flags_only_the_band(self, plugin):
        pairs = [pair("a", "b", each) for each in (0.86, 0.84, 0.66, 0.64, None)]
        relations = [verdict and verdict.relation for verdict in plugin.resolve(pairs, [None] * 5)]
        assert relations == [None, "rivals", "rivals", None, None]

    def test_refuses_a_reversed_band(self):
        with pytest.raises(ConfigError, match="swap"):
            Band(low=0.4, high=0.2)
