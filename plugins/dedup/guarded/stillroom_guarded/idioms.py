"""Set turns of phrase, each rewritten as the plainest one that says the same."""

import re
from functools import cache

_PERIOD = "(?:hour|day|night|week|month|quarter|year)"
_DAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_COUNT = r"(?:\d{1,6}|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|dozens|hundreds|thousands)"
_HARMED = "(?:killed|dead|injured|wounded|hurt|missing|arrested|detained|rescued)"
_MISHAP = "(?:attack|blast|bombing|explosion|crash|collision|fire|quake|earthquake|storm|flood|landslide|strike)"
_SUBJECT = "(?:I|we|you|he|she|it|they)"

ENGLISH = (
    # Having and being
    (rf"\b({_SUBJECT})'ve got\b(?! to\b)", r"\1 have"),
    (r"\b(have|has) got (?=an? |no |\d|two |three )", r"\1 "),
    (r"\bdo(?:n't| not) have (?:an?|any)\b", "have no"),
    (r"\bdoes(?:n't| not) have (?:an?|any)\b", "has no"),
    (r"\bthere (is|are|was|were)(?:n't| not) (?:an?|any)\b", r"there \1 no"),
    (r"\bgot (?=[a-z]{3,20}[^e]ed (?:by|in|on|at|to|last|yesterday)\b)", "was "),
    (r"\b(?:who|that|which) (?:is|are) (?=[a-z]{2,20}ing\b)", ""),
    (r"\b(is|are|was|were) (?:located|situated) (?=in |at |on |near )", r"\1 "),
    (r"\b(?:takes place (?=in |at |on )|is held (?=on ))", "is "),
    (r"\b(?:take place (?=in |at |on )|are held (?=on ))", "are "),
    (r"\bworks as (?=an? )", "is "),
    (r"\b(I) work as (?=an? )", r"\1 am "),
    (r"(?:'s name is| is named(?! after| in| as| for))\b", " is called"),
    (r"\bhas an allergy to\b", "is allergic to"),
    (r"\b(I) have an allergy to\b", r"\1 am allergic to"),
    (r"\b(?:is|are|am) able to\b", "can"),
    (r"\b(?:is|are|am) (?:unable|not able) to\b", "can not"),
    (r"\b(?:is|are) required to\b", "must"),
    (r"\bin order to\b", "to"),
    (r"\bas well as\b(?= (?:an?|the) )", "and"),
    (r"\b(outside|inside|off) of\b", r"\1"),
    (r"\b(play(?:s|ed|ing)?) on (?=(?:an?|the|his|her) (?:guitar|piano|violin|flute|drums?|keyboard|cello)\b)", r"\1 "),
    # Times and amounts
    (r"\b(?:half an|a half)[ -]hour\b", "30 minutes"),
    (r"\ba fortnight\b", "2 weeks"),
    (r"(?<!half )\ba dozen\b", "12"),
    (r"\ba (?=(?:hundred|thousand|million|billion)\b)", "one "),
    (rf"(?<!than )(?<!least )(?<!most )\bonce (?:an?|per|every|each) (?={_PERIOD}\b)", "every "),
    (rf"\b(\d[\d,.]{{0,12}}(?: [a-z]{{1,12}})?|times|twice) (?:an?|each|every) (?={_PERIOD}\b)", r"\1 per "),
    (r"\b(lasts?|lasted|waits?|waited) for (?=\d|two |three |four |five |six |ten )", r"\1 "),
    (r"(?<=\d):00(?= ?[ap]\.?m\b)", ""),
    (r"(?<![\w:])12 ?(?:pm|noon)\b|\bmidday\b", "noon"),
    (r"\b(at \w{1,6}) o'clock\b", r"\1"),
    (r"\b(is|am|are|turned) (\d{1,3}) years (?:old|of age)\b", r"\1 \2"),
    (r"\b(?:at the age of|at age) (?=\d)", "aged "),
    (r"\b(dies|died|dead),? at (?=[3-9]\d\b(?![:.]\d))", r"\1 aged "),
    (r"(?<=\d) ?(?-i:bn|bln)\b", " billion"),
    (r"([$£€]\d[\d.]{0,6}) ?(?:m|mn|mln)\b", r"\1 million"),
    (rf"\bon (?=(?:next|last) {_DAY}\b)", ""),
    (rf"\b(said|says|announced|reported|due|is) on (?={_DAY}\b)", r"\1 "),
    (rf"\bon ({_DAY})s\b", r"every \1"),
    # Headlines
    (rf"\b({_COUNT}) (?:people|persons) (?={_HARMED}\b)", r"\1 "),
    (rf"\b((?:kill|injure|wound)s? (?:at least )?{_COUNT}) (?:people|persons)\b", r"\1"),
    (rf"\b({_COUNT}) (?:dead|die) (?=in .{{0,40}}{_MISHAP})", r"\1 killed "),
    (rf"\b({_COUNT}) hurt\b", r"\1 injured"),
    (rf"\bleaves? ((?:at least )?{_COUNT}) dead\b", r"kills \1"),
)

CHINESE = (
    ("(?<=[用住叫开])的是", ""),
    ("的?名字(?:叫做|叫作|叫|是)", "叫"),
    ("位于|坐落于|坐落在", "在"),
    (r"(?<![因认以成作改变设调换分称视评选定升降增减转])为(?= ?[\d一二两三四五六七八九十])", "是"),
    ("(在[^，。在]{0,8}(?:公园|厨房|房间|教室|办公室|商店|餐厅|森林|树林|院子|花园|泳池|家))(?:里面|里|中|内)", r"\1"),
    ("(在[^，。在]{0,8}(?:雪地|草地|草坪|沙滩|海滩|操场|田野|球场|舞台|街道|赛道))(?:上面|里面|上|里|中)", r"\1"),
    ("一把(?=吉他|刀|枪|伞|椅|琴|小提琴|剪|钥匙)", "一个"),
    ("某人|某个人", "有人"),
    ("(?<![个\\d一二两三四五六七八九十])半个?小时", "30分钟"),
    (r"(?<=[\d一二三四五六七八九十])点半", "点30分"),
    ("(?:造成|导致|致使|致)(?=(?:至少)?[\\d一二两三四五六七八九十数])", "致"),
    ("(?<=[\\d一二两三四五六七八九十])[名个]人", "个人"),
    (r"百分之(\d{1,3})(?![\d.])", r"\1%"),
    ("有(?=[\\d两二三四五六七八九十]{1,3}岁(?:了|。|$))", ""),
)

_VERBATIM = re.compile(r"pass(?:word|phrase|code)|secret|token|密码|口令|暗号", re.IGNORECASE)


def evened(text: str) -> str:
    """Return a text with its idioms in their plainest form, unless it may give a secret to the letter."""
    if not _VERBATIM.search(text):
        for pattern, plain in _compiled(ascii_only=text.isascii()):
            text = pattern.sub(plain, text)
    return text


@cache
def _compiled(*, ascii_only: bool) -> list[tuple[re.Pattern[str], str]]:
    table = ENGLISH if ascii_only else ENGLISH + CHINESE
    return [(re.compile(pattern, re.IGNORECASE), plain) for pattern, plain in table]
