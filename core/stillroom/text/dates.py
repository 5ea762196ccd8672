"""The spans of time that English or Chinese text names.

Weeks start on Monday. Dates such as 3/4/2023, which countries read differently, are left alone.
"""

import re
from collections.abc import Callable, Iterable
from datetime import date, datetime, time, timedelta
from functools import cache
from typing import Literal

from attrs import frozen

from stillroom.text import dates_words as words

Kind = Literal["absolute", "relative", "yearly"]


@frozen
class Mention:
    """`text[start:end]` names the whole days from `since` up to, but not including, `until`."""

    start: int
    end: int
    since: datetime
    until: datetime
    kind: Kind
    """"8 May 2023" is absolute, "last week" is relative, and "8 May", which has no year, is yearly."""


def mentions(text: str, now: datetime, *, ahead: bool = False) -> list[Mention]:
    """Return the times that a text names, in order, counted from `now` and in its zone.

    A bare "on Friday" or "in May" is the latest one to have begun or, with `ahead`, the first not to
    have ended. What is no date, such as 30 February, is passed over.
    """
    # Unlike `lower`, this keeps every offset.
    folded = text.encode(errors="surrogatepass").lower().decode(errors="surrogatepass")
    cues = {_CUES.get(piece, "number" if piece.isdigit() else "") for piece in _PIECE.findall(folded)} - {""}
    if not cues:
        return []
    reader = _Reader(now.date(), ahead)
    matches = [
        (match, read) for cue, pattern, read in _RULES if cue in cues for match in _compiled(pattern).finditer(folded)
    ]
    found: list[Mention] = []
    reached = 0
    for match, read in sorted(matches, key=lambda each: (each[0].start(), -each[0].end())):
        if match.start() < reached:
            continue
        reached = match.end()
        try:
            first, after, kind = read(reader, **{name: part for name, part in match.groupdict().items() if part})
        except (ValueError, OverflowError):
            continue
        since, until = (datetime.combine(day, time(), now.tzinfo) for day in (first, after))
        found.append(Mention(match.start(), match.end(), since, until, kind))
    return found


_Span = tuple[date, date, Kind]
_DAY = timedelta(1)
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}


@frozen
class _Reader:
    """Turns the named groups of a pattern into days."""

    today: date
    ahead: bool

    def calendar(
        self, year: str = "", month: str = "", day: str = "", season: str = "", part: str = "", step: str = ""
    ) -> _Span:
        def within(number: int) -> tuple[date, date]:
            first = date(number, words.SEASONS[season] if season else _number(month or "1"), _number(day or "1"))
            if day:
                return first, first + _DAY
            return _part(first, _months_on(first, 3 if season else 1 if month else 12), part)

        if year in words.YEARS:
            return *within(self.today.year + words.YEARS[year]), "relative"
        if year:
            return *within(_number(year)), "absolute"
        if step == "this" and not season:
            return *within(self.today.year), "relative"
        # Only leap years have 29 February.
        years = [n for n in range(self.today.year - 4, self.today.year + 5) if n % 4 == 0 or not _leap(month, day)]
        return *self._choose([within(number) for number in years], step), "relative" if step else "yearly"

    def named_day(self, name: str) -> _Span:
        return *self._period("day", words.DAYS[name]), "relative"

    def weekday(self, name: str, step: str = "") -> _Span:
        number = words.WEEKDAYS.get(name, words.CHINESE_WEEKDAYS.get(name, 0))
        day = self._period("week", 0)[0] + timedelta(number)
        if step == "this" or not step.isascii():
            day += timedelta(weeks=words.STEPS[step])
            return day, day + _DAY, "relative"
        return *self._choose([(day + timedelta(n), day + timedelta(n + 1)) for n in (-7, 0, 7)], step), "relative"

    def period(self, step: str, unit: str = "weekend", day: str = "", part: str = "") -> _Span:
        first, after = self._period(words.UNITS[unit], words.STEPS[step])
        if day:
            first = first.replace(day=_number(day))
            after = first + _DAY
        return *_part(first, after, part), "relative"

    def distant(self, unit: str, count: str = "a few", back: str = "") -> _Span:
        steps = sorted(-n if back else n for n in _range(count))
        return self._period(words.UNITS[unit], steps[0])[0], self._period(words.UNITS[unit], steps[1])[1], "relative"

    def recent(self, unit: str, count: str = "1") -> _Span:
        unit, most = words.UNITS[unit], _range(count)[1]
        days = most * (1 if unit == "day" else 7 if unit.startswith("week") else 30.5 * _MONTHS_IN[unit])
        return self.today - timedelta(int(days)), self.today + _DAY, "relative"

    def _period(self, unit: str, step: int) -> tuple[date, date]:
        """Return the calendar's day, week or other unit that lies `step` of them from today's."""
        if months := _MONTHS_IN.get(unit):
            first = _months_on(self.today, step * months - (self.today.month - 1) % months)
            return first, _months_on(first, months)
        if unit == "day":
            return self.today + timedelta(step), self.today + timedelta(step + 1)
        monday = self.today + timedelta(7 * step - self.today.weekday())
        return monday + timedelta(5 if unit == "weekend" else 0), monday + timedelta(7)

    def _choose(self, spans: list[tuple[date, date]], step: str) -> tuple[date, date]:
        """Return the one that is meant, of a recurring time's spans."""
        direction = words.STEPS.get(step)
        if direction == 0:
            return min(spans, key=lambda span: max(span[0] - self.today, self.today - span[1]))
        if direction == -1:
            return max(span for span in spans if span[1] <= self.today)
        if direction == 1:
            return min(span for span in spans if span[0] > self.today)
        if self.ahead:
            return min(span for span in spans if span[1] > self.today)
        return max(span for span in spans if span[0] <= self.today)


def _months_on(day: date, months: int) -> date:
    year, month = divmod(12 * day.year + day.month - 1 + months, 12)
    return date(year, month + 1, 1)


def _part(first: date, after: date, part: str) -> tuple[date, date]:
    if not part:
        return first, after
    days = range((after - first).days)[slice(*words.PARTS[part])]
    return first + timedelta(days.start), first + timedelta(days.stop)


def _leap(month: str, day: str) -> bool:
    return bool(day) and (_number(month), _number(day)) == (2, 29)


def _range(count: str) -> tuple[int, int]:
    return words.ROUGHLY.get(count) or (_number(count),) * 2


def _number(text: str) -> int:
    if text.isascii():
        return words.MONTHS.get(text) or words.NUMBERS.get(text) or int(text)
    digits = "".join(str(words.CHINESE_DIGITS.get(character, character)) for character in text)
    tens, ten, ones = digits.partition("十")
    return 10 * int(tens or 1) + int(ones or 0) if ten else int(digits)


def _any(names: Iterable[str], script: Callable[[str], bool] = str.isascii) -> str:
    return "|".join(sorted(filter(script, names), key=len, reverse=True))


def _han(names: Iterable[str]) -> str:
    return _any(names, lambda name: not name.isascii())


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.ASCII)


_YEAR = r"(?P<year>(?:19|20)\d\d)"
_MONTH = f"(?P<month>{_any(words.MONTHS)})"
_SEASON = f"(?P<season>{_any(words.SEASONS)})"
_DATE = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?"
_END = r"\b(?![.,:]\d)"
_IN_YEAR = rf"(?:(?:\.?, ?|\.? | of ){_YEAR}\b)"
_STEP = f"(?P<step>{_any(words.STEPS)})"
_UNIT = f"(?P<unit>{_any(words.UNITS)})"
_COUNT = rf"(?<![.,])(?P<count>\d{{1,3}}|{_any([*words.NUMBERS, *words.ROUGHLY])})"
_LED = "(?:{})".format("|".join(rf"(?<=\b{lead} )" for lead in words.LEADS))
_HAN_NUMBER = r"(?:\d{1,3}|[一二两三四五六七八九十]{1,3})"
_HAN_START = r"(?<![\d.一二两三四五六七八九十百千第])"
_HAN_YEAR = (
    rf"(?P<year>(?<!\d)[12]\d{{3}}(?= ?年)|[一二][〇零一二三四五六七八九]{{3}}(?=年)|{_han(words.YEARS)})(?: ?年)?"
)
_HAN_DAY = rf"(?: ?(?P<day>{_HAN_NUMBER}) ?[日号]|(?P<part>{_han(words.PARTS)})|份)?"
_HAN_MONTH = rf"{_HAN_START}(?P<month>{_HAN_NUMBER}) ?月{_HAN_DAY}"
_HAN_STEP = f"(?<![早晚马以一])(?P<step>{_han(words.STEPS)})个?"
_HAN_COUNT = f"(?P<count>{_HAN_NUMBER}|几) ?个?(?P<unit>{_han(words.UNITS)})"
_HAN_WEEK = "(?:周|星期|礼拜)"

_RULES: tuple[tuple[str, str, Callable[..., _Span]], ...] = (
    ("number", rf"(?<![\w./-]){_YEAR}[-/](?P<month>[01]?\d)[-/](?P<day>[0-3]?\d)(?!\d)", _Reader.calendar),
    ("number", rf"{_LED}{_YEAR}(?:-(?P<month>[01]\d))?{_END}", _Reader.calendar),
    ("month", rf"(?<![\w.:]){_DATE} (?:of )?{_MONTH}\b(?! (?:be|have|not)\b){_IN_YEAR}?", _Reader.calendar),
    ("month", rf"\b{_MONTH}\.? (?:the )?{_DATE}(?:{_IN_YEAR}|{_END})", _Reader.calendar),
    ("month", rf"\b{_MONTH}{_IN_YEAR}", _Reader.calendar),
    ("month", rf"{_LED}{_MONTH}\b(?!')", _Reader.calendar),
    ("month", rf"\b(?!this may\b){_STEP} {_MONTH}\b(?! \d)", _Reader.calendar),
    ("month", rf"\b(?P<part>{_any(words.PARTS)})(?: of |[ -]){_MONTH}\b{_IN_YEAR}?", _Reader.calendar),
    ("season", rf"\b{_SEASON}{_IN_YEAR}", _Reader.calendar),
    ("season", rf"\b{_STEP} {_SEASON}\b", _Reader.calendar),
    ("day", rf"\b(?P<name>{_any(words.DAYS)})\b", _Reader.named_day),
    ("weekday", rf"(?:\b{_STEP} |(?<=\bon )|\b(?=\w{{3,6}}day))(?P<name>{_any(words.WEEKDAYS)})\b", _Reader.weekday),
    ("unit", rf"(?<!\bthe )\b{_STEP} (?!day){_UNIT}\b(?! of\b)", _Reader.period),
    ("unit", rf"\b{_COUNT} {_UNIT}s? (?P<back>ago|back)\b", _Reader.distant),
    ("unit", r"\bthe (?P<back>other) (?P<unit>day)\b", _Reader.distant),
    ("unit", rf"\bin {_COUNT} {_UNIT}s?\b", _Reader.distant),
    ("unit", rf"\b(?:the (?:last|past)|(?:last|past)(?= \d)) (?:{_COUNT} )?{_UNIT}s?\b(?! of\b)", _Reader.recent),
    ("han", rf"{_HAN_YEAR}(?: ?{_HAN_MONTH}|的?(?P<season>{_han(words.SEASONS)})[天季])?", _Reader.calendar),
    ("han", _HAN_MONTH, _Reader.calendar),
    ("han", f"(?<![以之目然最])(?P<name>{_han(words.DAYS)})", _Reader.named_day),
    (
        "han",
        f"(?:{_HAN_STEP}|(?<![每一两])){_HAN_WEEK}(?P<name>{_han(words.CHINESE_WEEKDAYS)})(?![次天个])",
        _Reader.weekday,
    ),
    ("han", f"{_HAN_STEP}周末", _Reader.period),
    ("han", f"{_HAN_STEP}(?P<unit>{_HAN_WEEK}|季度)", _Reader.period),
    ("han", f"{_HAN_STEP}(?P<unit>月){_HAN_DAY}", _Reader.period),
    ("han", f"{_HAN_START}{_HAN_COUNT}[以之]?(?:(?P<back>前)|后)", _Reader.distant),
    ("han", f"(?:最近|过去的?|近|前(?=几)|这(?=[几两])) ?{_HAN_COUNT}", _Reader.recent),
)
"""Each rule's cue, pattern and reader. A pattern is compiled and tried only if the text holds its cue."""

_CUES = {
    **dict.fromkeys(words.MONTHS, "month"),
    **dict.fromkeys(filter(str.isascii, words.SEASONS), "season"),
    **dict.fromkeys(words.WEEKDAYS, "weekday"),
    **{name.split()[-1]: "day" for name in words.DAYS if name.isascii()},
    **{unit + plural: "unit" for unit in words.UNITS if unit.isascii() for plural in ("", "s")},
    **dict.fromkeys("年月日天周期拜季晚早", "han"),
}
_PIECE = re.compile("[a-z]+|[0-9]{4}|[年月日天周期拜季晚早]")
