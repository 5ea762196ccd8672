from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stillroom.text.dates import mentions

NOW = datetime(2024, 3, 13, 15, tzinfo=UTC)  # A Wednesday.


def read(text, **options):
    return [
        (text[m.start : m.end], f"{m.since:%Y-%m-%d}", (m.until - m.since).days, m.kind)
        for m in mentions(text, NOW, **options)
    ]


@pytest.mark.parametrize(
    ("before", "name", "first", "days", "kind"),
    [
        ("", "2023-05-08", "2023-05-08", 1, "absolute"),
        ("on ", "8th of May, 2023", "2023-05-08", 1, "absolute"),
        ("on ", "May 8,2023", "2023-05-08", 1, "absolute"),
        ("in ", "May 2023", "2023-05-01", 31, "absolute"),
        ("in ", "2021", "2021-01-01", 365, "absolute"),
        ("the ", "last week of October 2022", "2022-10-25", 7, "absolute"),
        ("", "summer of 2022", "2022-06-01", 92, "absolute"),
        ("İ in ", "June", "2023-06-01", 30, "yearly"),
        ("", "Feb 29", "2024-02-29", 1, "yearly"),
        ("", "last March", "2023-03-01", 31, "relative"),
        ("", "last winter", "2023-12-01", 91, "relative"),
        ("", "Yesterday", "2024-03-12", 1, "relative"),
        ("the ", "day after tomorrow", "2024-03-15", 1, "relative"),
        ("", "last Fri", "2024-03-08", 1, "relative"),
        ("", "last Wednesday", "2024-03-06", 1, "relative"),
        ("", "next Monday", "2024-03-18", 1, "relative"),
        ("on ", "Monday", "2024-03-11", 1, "relative"),
        ("", "last week", "2024-03-04", 7, "relative"),
        ("", "last weekend", "2024-03-09", 2, "relative"),
        ("", "last month", "2024-02-01", 29, "relative"),
        ("", "next quarter", "2024-04-01", 91, "relative"),
        ("", "three years ago", "2021-01-01", 365, "relative"),
        ("", "a few days ago", "2024-03-08", 4, "relative"),
        ("", "in 2 days", "2024-03-15", 1, "relative"),
        ("over ", "the past two weeks", "2024-02-28", 15, "relative"),
        ("在", "2023年5月8日", "2023-05-08", 1, "absolute"),
        ("", "二〇二三年十二月", "2023-12-01", 31, "absolute"),
        ("", "9 月 3 号", "2023-09-03", 1, "yearly"),
        ("", "去年五月", "2023-05-01", 31, "relative"),
        ("", "去年夏天", "2023-06-01", 92, "relative"),
        ("我", "前天", "2024-03-11", 1, "relative"),
        ("", "上周五", "2024-03-08", 1, "relative"),
        ("", "下个星期一", "2024-03-18", 1, "relative"),
        ("", "上周末", "2024-03-09", 2, "relative"),
        ("", "上个月二十一号", "2024-02-21", 1, "relative"),
        ("", "两个月前", "2024-01-01", 31, "relative"),
        ("", "最近三天", "2024-03-10", 4, "relative"),
    ],
)
def test_a_time_is_found_with_its_offsets(before, name, first, days, kind):
    assert read(f"{before}{name}, then") == [(name, first, days, kind)]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "You may march on, and this may help",
        "April sat with June",
        "port 2020, build 1999-12",
        "version 2023.5.8",
        "30 February 2023",
        "3/4/2023",
        "open on Fridays",
        "the last day of school",
        "每周五开会，一周三次",
        "以前天气很好",
    ],
)
def test_what_names_no_time_gives_none(text):
    assert read(text) == []


def test_ahead_chooses_the_next_of_a_recurring_time():
    assert [first for _, first, _, _ in read("on Monday or in June", ahead=True)] == ["2024-03-18", "2024-06-01"]


def test_days_are_those_of_the_moments_zone():
    east = timezone(timedelta(hours=10))
    assert mentions("today", NOW.astimezone(east))[0].since == datetime(2024, 3, 14, tzinfo=east)


PIECES = "last this next in of ago the past end 0 29 31 999 2023 feb may week years fri , - "
PIECES += "上 个 月 年 周 十 三 前 号 底 \ud800"


@settings(derandomize=True, max_examples=400, deadline=None)
@given(
    st.lists(st.sampled_from(PIECES.split()), max_size=8),
    st.sampled_from(["", " "]),
    st.datetimes(timezones=st.just(UTC)),
)
def test_mentions_are_in_order_and_never_empty(pieces, joint, now):
    text, reached = joint.join(pieces), 0
    for mention in mentions(text, now):
        assert reached <= mention.start < mention.end <= len(text)
        assert mention.since < mention.until
        reached = mention.end
