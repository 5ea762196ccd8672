import pytest
from attrs import evolve
from support.labelled_turns import score

from stillroom import limits
from stillroom.testing.extractor import ExtractorContract, turn
from stillroom_cues.extractor import Cues


def found(*turns):
    return [item["text"] for item in Cues().extract(turns)]


class TestCues(ExtractorContract):
    @pytest.fixture
    def plugin(self):
        return Cues()


def test_the_development_turns():
    result = score(Cues(), "development.txt")
    assert result.wrong == []
    assert result.recall >= 0.95
    assert len(result.misfiled) <= 0.05 * result.facts


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("Yesterday I signed the lease.", "On 2026-05-31 I signed the lease."),
        ("My flight is on Friday.", "My flight is on 2026-06-05."),
        ("I was laid off on Friday.", "I was laid off on 2026-05-29."),
        ("I graduated last year.", "I graduated in 2025."),
        ("I've been vegan since last month.", "I've been vegan since May 2026."),
        ("I graduated college about two years ago.", "I graduated college around 2024."),
        ("I play chess every Friday.", "I play chess every Friday."),
        ("My birthday is on 9 November.", "My birthday is on 9 November."),
        ("我三天前毕业了。", "我2026年5月29日毕业了。"),
    ],
)
def test_relative_dates_are_resolved(said, kept):
    assert found(turn(said)) == [kept]


def test_a_statement_is_cut_free_of_the_request_around_it():
    said = "Btw I live in Porto and I work at Lumen Mills, can you find me a gym?"
    assert found(turn(said)) == ["I live in Porto", "I work at Lumen Mills"]


@pytest.mark.parametrize(("answer", "kept"), [("Tabs.", ["I prefer tabs."]), ("Not tabs.", []), ("Tabs?", [])])
def test_an_answer_to_a_choice(answer, kept):
    assert found(turn("Do you prefer tabs or spaces?", "assistant"), turn(answer)) == kept


@pytest.mark.parametrize("before", [turn("Sure, paste it here.", "assistant"), turn("This is what she sent:")])
def test_material_in_a_turn_of_its_own_is_passed_over(before):
    assert found(before, turn("I live in Porto.")) == []


@pytest.mark.parametrize(
    "said", ["I am a doctor, just kidding.", "我是医生，开玩笑的。", "I hate it when this happens."]
)
def test_a_joke_or_an_outburst_is_no_fact(said):
    assert found(turn(said)) == []


def test_a_named_speaker_keeps_their_facts_apart():
    speakers = [evolve(turn("I like tabs."), speaker=name, metadata={}) for name in ("Lio", "user", "Assistant", "bot")]
    assert [item["speaker"] for item in Cues().extract(speakers)] == ["Lio", ""]


@pytest.mark.parametrize("piece", ["“", "'a ", "<a>", " ", "so, ", "\n", "‘", "我很", "/"])
def test_the_longest_repetitive_turn_is_read(piece):
    assert found(turn(piece * (limits.TEXT // len(piece)))) == []
