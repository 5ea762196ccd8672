"""What marks a value or a line as telling."""

import re

from attrs import frozen

from stillroom.text import terms

ERROR = re.compile(
    r"(?<![a-z])(?:err|fail(?:s|ed|ures?)?|fatal|panic|critical|traceback|denied|refused|timed out|timeout)(?![a-z])"
    r"|(?:error|exception)s?(?![a-z])|错误|失败|异常|超时",
    re.IGNORECASE,
)
NO_ERROR = re.compile(r"(?<![\w.])(?:0|no) (?:errors?|failures?|failed)\b|\b(?:errors?|failures?|failed)[=:] ?0\b")
WARNING = re.compile(r"\bwarn(?:ing)?\b|警告", re.IGNORECASE)
TELLING_KEYS = frozenset(
    "id name title key path url status state code type message reason result total count version".split()
)
NOTHING = ("", "0", "null", "false", "none")
"""What a field such as "errors" holds when there are none."""

LOG_LINE = re.compile(
    r"\W{0,2}(?:\d{4}[-/]\d\d[-/]\d\d[T ]\d|\d\d:\d\d:\d\d|[A-Z][a-z]{2} {1,2}\d\d? \d\d:|(?:\d{1,3}\.){3}\d{1,3} )"
    r"|.{0,120}?\b(?:TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|FATAL|CRITICAL|PASSED|FAILED|SKIPPED|level=\w)"
    r"|Traceback \(|\s{1,8}(?:File \"|at [\w$.<])"
)
VARIABLE = re.compile(r"\d[\da-fA-F]*+")
"""What differs between log lines that say the same."""

ASKED, FAILED = 4, 3


def is_error(text: str) -> bool:
    return bool(ERROR.search(text)) and bool(ERROR.search(NO_ERROR.sub("", text)))


@frozen
class Interest:
    """Tells how much a reader with this query, or none, wants to see a piece of data."""

    asked: frozenset[str]

    def hits(self, text: str) -> frozenset[str]:
        return self.asked.intersection(terms(text)) if self.asked else self.asked

    def of_each(self, texts: list[str], errors: list[bool]) -> list[float]:
        """A term of the query that most of the texts hold tells none of them apart."""
        held = [self.hits(text) for text in texts]
        spread = {term: sum(term in own for own in held) for term in sorted(frozenset().union(*held))}
        rare = {term: ASKED / holders**0.5 for term, holders in spread.items() if 2 * holders <= len(texts)}
        return [
            FAILED * failed + sum(weight for term, weight in rare.items() if term in own)
            for own, failed in zip(held, errors, strict=True)
        ]
