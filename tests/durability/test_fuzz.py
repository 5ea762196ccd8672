"""Awkward text through every parser on the default write and read paths."""

import contextlib
from datetime import UTC, datetime

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from stillroom import InputError, NotFoundError, paths
from stillroom.text import sentences
from stillroom.text.dates import mentions

WORDS = """
    / .. . viking:// user memories \\ % # ``` ` - | < > ( ) [ ] { } " ' : = , ! ? 。 ， 0 13 31 2026 9999 1e9 Feb last
    ago next Friday days I not now moved to is was password Bearer @ http:// 上周五 三天前 月 年 不 改成 把 被 🎈 é İ ß
"""
PIECES = [*WORDS.split(), *"   \n\t\0\u2028\u200b\ufeff", "\n\n", "\r\n"]
AWKWARD = st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8"), max_size=40).map("".join)
SEEDED = settings(max_examples=150, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))


@SEEDED
@given(AWKWARD)
def test_a_path_is_refused_or_comes_out_in_one_form(text):
    with contextlib.suppress(InputError):
        path = paths.normalise(text)
        assert path == paths.normalise(path)
        assert path == "/" or not {"", ".", ".."} & set(path.split("/")[1:])


@SEEDED
@given(AWKWARD)
def test_sentences_and_dates_stay_within_their_text(text):
    assert "".join(sentences(text)).strip() == text.strip()
    for mention in mentions(text, datetime(2026, 1, 31, tzinfo=UTC)):
        assert 0 <= mention.start < mention.end <= len(text)
        assert mention.since < mention.until


@SEEDED
@given(text=AWKWARD.filter(str.strip), name=st.sampled_from(["a.md", "b.py", "c.txt"]))
def test_any_text_is_kept_and_recalled_within_the_budget(room, text, name):
    receipt = room.remember(text)
    memory = room.get(receipt.id)
    assert receipt.sensitivity == 3 or text in [memory.text, *(wording.text for wording in memory.wordings)]
    written = room.write(f"/files/{name}", text)
    assert written.sensitivity == 3 or room.read(f"/files/{name}") == text
    room.session("chat", budget=200).push("user", text)
    room.session("chat").commit()
    assert room.recall(text, budget=60).tokens <= 60
    for call in (room.grep, room.glob, room.ls):
        with contextlib.suppress(InputError, NotFoundError):
            call(text)
