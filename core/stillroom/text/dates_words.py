"""The words with which English and Chinese name times."""


def _numbered(names: str, first: int) -> dict[str, int]:
    return {name: n for n, spellings in enumerate(names.split(), first) for name in spellings.split("/")}


MONTHS = _numbered(
    "january/jan february/feb march/mar april/apr may june/jun july/jul august/aug september/sept/sep "
    "october/oct november/nov december/dec",
    1,
)
WEEKDAYS = _numbered("monday/mon tuesday/tues/tue wednesday/wed thursday/thurs/thu friday/fri saturday/sat sunday", 0)
CHINESE_WEEKDAYS = _numbered("一 二 三 四 五 六 日/天", 0)
SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12, "春": 3, "夏": 6, "秋": 9, "冬": 12}
"""The month in which each starts, in the northern hemisphere."""
PARTS = {
    "first week": (0, 7),
    "second week": (7, 14),
    "third week": (14, 21),
    "fourth week": (21, 28),
    "last week": (-7, 31),
    "first half": (0, 15),
    "second half": (15, 31),
    "early": (0, 10),
    "start": (0, 10),
    "beginning": (0, 10),
    "mid": (10, 20),
    "middle": (10, 20),
    "late": (-10, 31),
    "end": (-10, 31),
    "初": (0, 10),
    "上旬": (0, 10),
    "中旬": (10, 20),
    "下旬": (-10, 31),
    "底": (-10, 31),
}
"""Slices of a month's days."""

NUMBERS = _numbered("one/a/an two three four five six seven eight nine ten eleven twelve", 1)
CHINESE_DIGITS = _numbered("零/〇 一 二/两 三 四 五 六 七 八 九", 0)
ROUGHLY = {"a couple of": (2, 3), "a couple": (2, 3), "a few": (2, 5), "few": (2, 5), "several": (3, 7), "几": (2, 5)}
"""The least and the most that a vague number means."""

UNITS = {unit: unit for unit in ("day", "weekend", "week", "month", "quarter", "year")}
UNITS |= {"天": "day", "周": "week", "星期": "week", "礼拜": "week", "月": "month", "季度": "quarter", "年": "year"}
STEPS = {"last": -1, "past": -1, "this past": -1, "previous": -1, "this": 0, "next": 1, "this coming": 1}
STEPS |= {"上上": -2, "上": -1, "这": 0, "本": 0, "下": 1, "下下": 2}
DAYS = {"day before yesterday": -2, "yesterday": -1, "last night": -1, "tomorrow": 1, "day after tomorrow": 2}
DAYS |= dict.fromkeys(("today", "tonight", "this morning", "this afternoon", "this evening"), 0)
DAYS |= {"大前天": -3, "前天": -2, "昨天": -1, "昨日": -1, "昨晚": -1, "今天": 0, "今日": 0, "今晚": 0, "今早": 0}
DAYS |= {"明天": 1, "明早": 1, "明晚": 1, "后天": 2, "大后天": 3}
YEARS = {"前年": -2, "去年": -1, "今年": 0, "明年": 1, "后年": 2}
LEADS = ("in", "during", "since", "until", "by", "from", "of", "before", "after", "around", "between")
"""After one of these, a month or a year needs nothing else to be a date."""
