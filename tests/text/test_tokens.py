import random

import pytest

from stillroom.text import count_tokens

# Each text with its true count in o200k_base.
SAMPLES = [
    ("Hey, sorry I missed your call! We were at the lake all weekend and my phone died. How's the new flat?", 26),
    ("omg lol idk, thx tho!! gonna grab smth w/ Priyanka tmrw, u in?", 26),
    (
        "The aqueduct at Segovia, built of unmortared granite, carried water from the Frío "
        "until the twentieth century.",
        25,
    ),
    ("[2027-01-02 14:05] Invoice 88213 for €1,249.90 is due on 15 March.", 30),
    (
        "def retry(call, *, attempts: int = 3) -> None:\n    for n in range(attempts):\n"
        "        if call(timeout=2**n):\n            return",
        35,
    ),
    ('{"id": 4471, "tags": ["oolong", "sencha"], "owner": {"name": "Ines", "active": true}}', 33),
    ("9fceb02d0ae598e95dc970b74767f19372d61af8 550e8400-e29b-41d4-a716-446655440000", 41),
    ("https://example.org/docs/v2/getting-started?utm_source=newsletter&page=3#install", 22),
    ("So proud of you 🎉🥳👩\u200d🔬 🇵🇹", 17),
    ("我们下周三在杭州开会，主要讨论新版本的发布计划和数据库迁移的问题。", 22),
    ("塞哥维亚的罗马渡槽由花岗岩砌成，直到二十世纪仍在为城市供水。", 28),
    ("明日の会議は午後三時から始まりますので、資料を準備してください。", 20),
    ("내일 회의는 오후 세 시에 시작하니 자료를 준비해 주세요.", 18),
    ("Завтра совещание начнётся в три часа, подготовьте документы.", 17),
    ("يبدأ الاجتماع غدا في الساعة الثالثة، يرجى تحضير الوثائق.", 16),
    ("कल बैठक तीन बजे शुरू होगी, कृपया दस्तावेज़ तैयार रखें।", 17),
    ("Die Besprechung beginnt morgen um drei; bitte bereitet die Unterlagen vor.", 17),
    ("ᚠᚢᚦᚨᚱᚲ 𓀀𓀁 𠀀𠀁", 34),
]


@pytest.mark.parametrize(("text", "true"), SAMPLES, ids=range(len(SAMPLES)))
def test_errs_high_but_not_wildly(text, true):
    assert true <= count_tokens(text) <= 1.6 * true


@pytest.mark.parametrize("row", [0, 9], ids=["English", "Chinese"])
def test_wastes_little_on_everyday_text(row):
    text, true = SAMPLES[row]
    assert count_tokens(text) <= 1.15 * true


def test_only_the_empty_text_is_free():
    assert count_tokens("") == 0
    assert all(count_tokens(chr(point)) >= 1 for point in [*range(0x3200), *range(0x3200, 0x110000, 97)])


def test_joining_lines_costs_at_most_a_token_each():
    chance = random.Random(0)
    whole = "  \n\t ".join(text for text, _ in SAMPLES)
    for _ in range(1000):
        starts = chance.choices(range(len(whole)), k=chance.randint(2, 5))
        lines = [whole[start : start + chance.randrange(60)] for start in starts]
        assert count_tokens("\n".join(lines)) <= sum(map(count_tokens, lines)) + len(lines) - 1


@pytest.mark.parametrize("unit", ["A", "a", " ", "-", "'", "好", "1"])
def test_a_long_run_is_counted_in_full(unit):
    assert count_tokens(unit * 50_000) >= 50_000 / 64
