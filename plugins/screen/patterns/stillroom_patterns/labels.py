"""What personal data and internal addresses look like. These are labelled and left in place."""

import re

from stillroom.records import Sensitivity
from stillroom_patterns.rule import Match, Rule

_PERSONAL, _INTERNAL = Sensitivity.PERSONAL, Sensitivity.INTERNAL
_VERSION = re.compile(r"(?i)(?:version|release|build|firmware|upgraded? to|\bver|\bv|==|版本号?是?)[ :.]{0,2}$")
_OCTET = r"(?:25[0-5]|2[0-4]\d|1?\d?\d)"
_BEFORE, _AFTER = r"(?<![\w.+/#-])", r"(?![\w-]|\.\d)"


def _digits(match: Match) -> list[int]:
    return [int(character) for character in match[0] if character.isdigit()]


def _passes_luhn(match: Match) -> bool:
    digits = _digits(match)[::-1]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0


def _is_iban(match: Match) -> bool:
    code = match[0].replace(" ", "")
    return int("".join(str(int(character, 36)) for character in code[4:] + code[:4])) % 97 == 1


def _is_phone_length(match: Match) -> bool:
    return 8 <= len(_digits(match)) <= 15


def _is_not_version(match: Match) -> bool:
    return not _VERSION.search(match.string[max(0, match.start() - 16) : match.start()])


NUMBERS = (
    Rule(
        "phone number",
        rf"{_BEFORE}(?:(?:1[ .-])?(?:\([2-9]\d\d\) ?|[2-9]\d\d[ .-])\d{{3}}[.-]\d{{4}}|\([2-9]\d\d\) ?\d{{3}} \d{{4}}"
        rf"|1[3-9]\d[ -]?\d{{4}}[ -]?\d{{4}}|0\d{{2,3}}-\d{{7,8}}|07\d{{3}} ?\d{{3}} ?\d{{3}}){_AFTER}",
        sensitivity=_PERSONAL,
    ),
    Rule("phone number", rf"(?<![\w+])\+[1-9](?:[ ()-]{{0,2}}\d){{7,14}}{_AFTER}", ("+",), _is_phone_length, _PERSONAL),
    Rule(
        "phone number",
        r"(?i)(?:\b(?:phone|mobile|cell|tel|call me|text me|whatsapp|my number)\b|电话|手机)[^\d\n]{0,14}"
        r"(?!\d{4}-\d\d-\d\d)\d(?:[ ()-]{0,2}\d){6,14}",
        ("phone", "mobile", "cell", "tel", " me", "whatsapp", "my number", "电话", "手机"),
        sensitivity=_PERSONAL,
    ),
    Rule(
        "payment card number",
        rf"{_BEFORE}(?:(?:4\d|5[1-5]|2[2-7]|6[025]|35)\d\d(?:[ -]?\d{{4}}){{3}}(?:\d{{3}})?"
        rf"|3[47]\d\d[ -]?\d{{6}}[ -]?\d{{5}}){_AFTER}",
        check=_passes_luhn,
        sensitivity=_PERSONAL,
    ),
    Rule(
        "identity number",
        rf"{_BEFORE}(?:(?!000|666|9)\d{{3}}-(?!00)\d\d-(?!0000)\d{{4}}"
        rf"|[1-8]\d{{5}}(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d{{4}}[\dXx]){_AFTER}",
        sensitivity=_PERSONAL,
    ),
    Rule(
        "identity number",
        r"(?i)(?:\b(?:passport|ssn|social security)\b|护照)[^\d\n]{0,16}\d{7,9}\b",
        ("passport", "ssn", "social security", "护照"),
        sensitivity=_PERSONAL,
    ),
    Rule(
        "bank account number",
        r"\b[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){3,7}(?: ?[A-Z0-9]{1,3})?\b",
        check=_is_iban,
        sensitivity=_PERSONAL,
    ),
    Rule(
        "private IP address",
        rf"(?<![\w.])(?:10\.{_OCTET}|192\.168|169\.254|172\.(?:1[6-9]|2\d|3[01]))(?:\.{_OCTET}){{2}}(?!\w|\.\d)",
        (".",),
        _is_not_version,
        _INTERNAL,
    ),
)
"""Tried on a text with five digits or more."""

WORDED = (
    Rule(
        "email address",
        r"(?<=[\w+-])(?<!\bgit)@(?:[A-Za-z0-9-]{1,63}+\.){1,6}(?!(?:png|jpe?g|svg|webp|gif|js)\b)[A-Za-z]{2,24}\b(?!:\S)",
        ("@",),
        sensitivity=_PERSONAL,
    ),
    Rule(
        "street address",
        r"\b\d{1,5}[A-Za-z]? (?:[A-Z][a-z]{1,20} |\d{1,3}(?:st|nd|rd|th) ){1,3}"
        r"(?:Street|St|Avenue|Ave|Road|Rd|Lane|Drive|Boulevard|Blvd|Terrace)\b"
        r"|[\u4e00-\u9fff]{2}(?:路|街|大道|巷|胡同) ?\d{1,5} ?号",
        (" st", " ave", " road", " rd", " lane", " drive", " boulevard", " blvd", " terrace", "号"),
        sensitivity=_PERSONAL,
    ),
    Rule(
        "date of birth",
        r"(?i)(?:date of birth|\bdob\b|出生日期)[^\d\n]{0,16}\d",
        ("of birth", "dob", "出生日期"),
        sensitivity=_PERSONAL,
    ),
    Rule(
        "internal host name",
        r"(?<![\w.-])(?!(?:com|org|net|io|self|this|threading|jdk|java|env|config|settings|rc)\.)(?:[a-z0-9-]{1,63}+\.){1,8}"
        r"(?:(?:internal|intranet|corp)(?:\.[a-z0-9-]{1,63}\.(?:com|net|org|io|cn|dev))?|local|localdomain|lan|svc|home\.arpa)"
        r"(?![\w(-]|\.\w)",
        (".int", ".corp", ".l", ".svc", ".home"),
        sensitivity=_INTERNAL,
    ),
    Rule(
        "private IP address",
        r"(?i)(?<![\w:])(?:fd[0-9a-f]{2}|fe80)(?::[0-9a-f]{0,4}){2,7}",
        ("fd", "fe80:"),
        sensitivity=_INTERNAL,
    ),
)
"""Tried on a text with one of their cues."""
