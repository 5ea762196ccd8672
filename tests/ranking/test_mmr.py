from random import Random

import pytest

from stillroom.records import Record
from stillroom.testing.samples import direction, unit
from stillroom.testing.selector import SelectorContract, chosen, same_text
from stillroom.values import Scored
from stillroom_mmr.selector import Mmr


class TestContract(SelectorContract):
    @pytest.fixture
    def plugin(self):
        return Mmr()


def candidate(id, score, vector):
    return Scored(Record(id=id, text=id), score, vector=vector)


TRIO = [candidate("a", 1.0, unit(1, 0)), candidate("like a", 0.95, unit(1, 0.1)), candidate("b", 0.8, unit(0, 1))]


def test_something_new_beats_a_slightly_better_near_copy():
    assert chosen(Mmr().select(TRIO, 2, same_text)) == ["a", "b"]


def test_no_diversity_keeps_the_order():
    assert chosen(Mmr(diversity=0).select(TRIO, 2, same_text)) == ["a", "like a"]


def test_only_close_pairs_are_compared():
    asked = []
    Mmr().select(TRIO, 3, lambda first, second: asked.append((first.record.id, second.record.id)))
    assert asked == [("a", "like a")]


def test_a_repeat_names_what_stands_for_it():
    assert Mmr().select(TRIO, 3, lambda first, second: True)[-1].dropped == "repeats a"


@pytest.mark.parametrize("seed", range(20))
def test_a_higher_limit_only_adds(seed):
    random = Random(seed)
    scores = sorted((random.uniform(-1, 3) for _ in range(60)), reverse=True)
    many = [candidate(str(n), score, direction(random, 3)) for n, score in enumerate(scores)]
    few, every = (chosen(Mmr().select(many, limit, same_text)) for limit in (5, 60))
    assert few == every[:5]
    assert len(every) == 60
