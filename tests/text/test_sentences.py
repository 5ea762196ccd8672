import random
import time

import pytest

from stillroom.text.sentences import sentences


@pytest.mark.parametrize(
    "marked",
    [
        "Dr. Li paid $3.50 at 5 p.m. on Jan. 3. |See e.g. main.py or v1.2. |It works!  |ok? |yes. |bye",
        "J. K. Rowling met the U.S. Navy. |We chose plan B. |It worked.",
        'He said "Stop." |Then he left. |"Why?" she asked.',
        "Well... maybe not. |Pears, figs, etc. |All are ripe.",
        "I said no. |Take No. 5 instead.",
        "# Steps\n\n|1. Boil water\n|2. Add tea\n|  - green\n|  - black\n",
        "A line of prose that is long enough to be wrapped\ngoes on here. |Next.",
        "a\r\n\r\n|b. |C",
        "  \n\nHi. \n\n ",
        "他说：“好。|我走了。”|然后走了。|真的吗？！|是的；对……好!|再见",
        "版本是3.5。|见 main.py。\n|下一行",
        "See https://example.org/a.b?c=d!e for more.",
    ],
)
def test_splits_at_the_bars(marked):
    assert sentences(marked.replace("|", "")) == marked.split("|")


def test_a_blank_text_has_no_sentences():
    assert sentences("") == sentences(" \n\u3000") == []


def test_pieces_join_back_and_none_is_blank():
    chance = random.Random(0)
    parts = [*"aB1.!?…。”\"') \n\n\r\t\x1c\u3000好🎈", "Dr", "etc", ". ", "word " * 9]
    for _ in range(5000):
        text = "".join(chance.choices(parts, k=chance.randint(1, 20)))
        pieces = sentences(text)
        assert "".join(pieces) == (text if text.strip() else "")
        assert all(piece.strip() for piece in pieces)


@pytest.mark.parametrize("unit", ["a. ", "好。", ".", "\n", " ", "Dr. ", "“好。”", "1. ", ".)", "a"])
def test_work_grows_in_step_with_length(unit):
    def cost(repeats):
        start = time.process_time()
        sentences(f"a{unit * repeats}a")
        return time.process_time() - start

    assert cost(24_000) < 24 * cost(3_000) + 0.05
