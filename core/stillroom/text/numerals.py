"""Numbers that are written in words, in English and Chinese."""

import re
from collections.abc import Sequence

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
ENGLISH = {word: n for n, word in enumerate(_SMALL)} | {word: 10 * n for n, word in enumerate(_TENS, 2)}
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}

_DIGITS = {digit: n for n, digit in enumerate("零一二三四五六七八九")} | {"〇": 0, "两": 2}
_PLACES = {"十": 10, "百": 100, "千": 1000}
_GROUP = re.compile("(?:[1-9]千)?0?(?:[1-9]百)?0?(?:[1-9]?十)?[1-9]?")
_MEASURES = "个只条张本台辆架件位名头匹支把部家间套双份片粒杯瓶次遍年月日号天周点分秒小岁元块米斤公克楼层人度倍级厘毫星"
_NUMERAL = "零〇一二两三四五六七八九十百千万"
_RUN = re.compile(f"(?:周|星期|礼拜)[一二三四五六]|\\d[{_NUMERAL}]++|([{_NUMERAL}]++)")


def english_number(words: Sequence[str], start: int) -> tuple[int, int]:
    """Read the number that starts at a word in `ENGLISH`; return it and where it ends."""
    total, limit = 0, 10**12
    value, end = _hundreds(words, start)
    while end < len(words) and _SCALES.get(words[end], limit) < limit:
        limit = _SCALES[words[end]]
        total += value * limit
        value, end = _hundreds(words, end + 1)
    return total + value, end


def _hundreds(words: Sequence[str], start: int) -> tuple[int, int]:
    value, end = _tens(words, start)
    if not value or end == len(words) or words[end] != "hundred":
        return value, end
    rest, stop = _tens(words, end + 1 + (list(words[end + 1 : end + 2]) == ["and"]))
    return (100 * value + rest, stop) if rest else (100 * value, end + 1)


def _tens(words: Sequence[str], start: int) -> tuple[int, int]:
    if start >= len(words) or words[start] not in ENGLISH:
        return 0, start
    value = ENGLISH[words[start]]
    units = ENGLISH.get(words[start + 1], 0) if start + 1 < len(words) else 0
    return (value + units, start + 2) if value >= 20 and 0 < units < 10 else (value, start + 1)


def with_digits(text: str) -> str:
    """Write Chinese numerals as digits where they count something, and not inside names or idioms."""
    return _RUN.sub(_digits, text)


def _digits(match: re.Match[str]) -> str:
    run, text = match[1], match.string
    if not run or len(run) > 16:
        return match[0]
    following = text[match.end() : match.end() + 1]
    counts = len(run) > 1 or text[match.start() - 1 : match.start()] == "第" or (following and following in _MEASURES)
    value = _chinese("".join(str(_DIGITS.get(character, character)) for character in run)) if counts else None
    return run if value is None else f" {value} "


def _chinese(run: str) -> str | None:
    if run.isdecimal():
        return None if len(run) == 2 else run  # 三四 is "three or four".
    high, myriad, low = run.rpartition("万")
    if (myriad and not high) or not (_GROUP.fullmatch(high) and _GROUP.fullmatch(low)):
        return None
    if myriad and len(low) == 1 and low.isdecimal():
        low += "千"
    return str(10_000 * _group(high) + _group(low))


def _group(run: str) -> int:
    total = digit = 0
    for character in run:
        if character in _PLACES:
            total, digit = total + (digit or 1) * _PLACES[character], 0
        else:
            digit = int(character)
    # A last digit straight after a place stands in the next place down: 两千五 is 2500.
    return total + digit * (_PLACES.get(run[-2:-1], 10) // 10)
