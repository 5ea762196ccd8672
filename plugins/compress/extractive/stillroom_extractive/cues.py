"""What in a sentence makes it worth keeping."""

import re

NEGATION = re.compile(
    r"\b(?:no|not|never|none|nor|cannot|without|except|unless|must|only)\b|n['’]t\b|[不没无勿别禁]|必须|除非",
    re.IGNORECASE,
)
NUMBER = re.compile(r"\d|[两三四五六七八九十百千万亿]|\b(?:two|three|four|five|six|seven|eight|nine|ten|half)\b")
CODE = re.compile(r"`|\w\(|\w_\w|--\w|://")
REFERS_BACK = re.compile(
    r"\s*+(?:(?:He|She|It|They|His|Her|Its|Their|This|These|That|Those|Such|But|However|Instead|Otherwise)\b"
    r"|[他她它这其该此但]|然而|不过|否则)"
)
ASKS_NUMBER = re.compile(
    r"\b(?:when|how (?:many|much|long|old|often|far)|(?:what|which) (?:year|date|time|day|percent\w*|port|version))\b"
    r"|多少|多久|几|何时|哪一?年|什么时[候间]",
    re.IGNORECASE,
)
ASKS_YEAR = re.compile(r"\b(?:when|year)\b|何时|哪一?年|什么时[候间]", re.IGNORECASE)
YEAR = re.compile(r"\d{4}|century|世纪")
ASKS_NAME = re.compile(r"\b(?:who|whom|whose|where|which|named?|called)\b|谁|哪[位里个]|叫什么|名字", re.IGNORECASE)
NAME = re.compile(r"(?<=\w )[A-Z][a-z]++|\w·\w|[《“] ?\w++")

CLAUSE_END = re.compile(r"[，；]|(?<=[\u4e00-\u9fff])[,;]")
CONDITION = re.compile(r"如果|假如|假设|倘若|若|除非|只有|只要|一旦|否则|否认|并非|不要|不得|禁止|切勿")
"""A Chinese sentence with one of these is never divided, since its clauses are not true alone."""

STATEMENT = re.compile(
    r"^\s*+(?:(?:def|class|return|raise|yield|import|elif|func|fn|const|let|var) |>>> "
    r"|@\w|[\w.]++\(|[\w.\[\]]++ [-+:|]?= )"
    r"|^\s*+(?:if|for|while|with|else|try|except)\b.*:\s*+$|[{}]\s*+$|\);\s*+$"
)
"""A line of source code."""
UNFINISHED = re.compile(r" (?:[a-z]++|\S*[,`])$")
ITEM = re.compile(r"\s*+(?:[-*+#|>:\[]|\d|\w++: )")
"""The start of a line that carries on no sentence."""
