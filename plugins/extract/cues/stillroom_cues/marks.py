"""The marks of text that the user pasted, quoted or made up, in English and Chinese."""

import re

from stillroom_cues.language import compiled, one_of

_DOCUMENT = one_of(
    """text email e-mail mail message letter note bio review post tweet comment essay paragraph sentence passage draft
    article story poem transcript log output resume cv profile ticket excerpt quote script dialogue speech reply
    entry"""
)
_EDIT = one_of("translate proofread rewrite rephrase paraphrase summari[sz]e edit polish correct critique classify")

FENCE = re.compile(r"\s*(```|~~~|\"\"\"|''')")
TAG = re.compile(r"<([A-Za-z][\w-]{0,40})(?: [^<>\n]{0,200})?>")
QUOTED = re.compile(
    r"\"[^\"]*+\"|“[^“”]*+”|「[^「」]*+」|『[^『』]*+』|«[^«»]*+»|`[^`\n]*+`|‘[^‘\n]{0,300}?’(?!\w)"
    r"|(?<!\w)'[^\n]{1,300}?'(?!\w)"
)

FOREIGN_LINE = compiled(r"\s*+>", r"(?: {2}|\t)(?!\s*+[-*•] )", r"\s*+(?:#|//|\$ |[{}\[|])", r"\s*+- \[")
"""A quotation, code, data, or an entry of a reply of Stillroom's."""

RECALLED_HEADING = re.compile(r"\s*+(?:/[^\n]*|\d{4}-\d\d-\d\d[^\n]*):\s*+$")
"""Opens a section of a reply of Stillroom's, which lasts to the next blank line."""

LETTER = compiled(
    r"\s*+(?:from|to|subject|cc|sent|发件人|主题)[:：]",
    r"\s*+(?:dear \w|尊敬的|亲爱的|traceback \(|-{2,20} ?(?:forwarded|original)|begin forwarded)",
)
"""A line from which on the turn is someone else's, or written for someone else."""

HANDS_OVER = compiled(
    rf"(?:^\W*+|\b(?:please|you|me|now|and|also) ){_EDIT}\b(?![,.!])",
    r"\b(?:found|saw|read) this\b|\blet's play\b|\b(?:write|compose) (?:me )?an? (?:\w+"
    r" )?(?:poem|story|song|monologue)\b",
    r"\b(?:sent|shared|left|gave) (?:me |us )?th(?:is|ese)\b|\b(?:copied|quoting|excerpt)\b",
    r"\b(?:here(?:'s| is| are)|below is|this is|look at|read|check|fix|review|got|received|found) (?:[\w'-]+"
    rf" ){{0,4}}{_DOCUMENT}s?\b",
    r"\b(?:the following|pasted?|pasting|forwarded|(?<!\bi )wrote|writes|(?<!\bi )posted|texted|it"
    rf" (?:says|reads)|{_DOCUMENT} (?:says|reads))\b",
    r"^\W*+(?:(?:now|ok|okay|so|please|just|let's|let us),? ){0,3}(?:suppose|imagine|pretend|assume|hypothetically)\b",
    r"\b(?:let's say|let us say|role-?play\w*|act as|in character|for the sake of argument|(?:my|the)"
    r" (?:character|narrator))\b",
    r"\b(?:in (?:this|a|the) (?:scenario|hypothetical|story|game)|thought experiment|first person)\b",
    r"(?<![是名做个])翻译|润色|改写|校对|总结一?下|以下(?:是|内容)|下面(?:是|这)|如下|原文|转发|写道|^(?:假设"
    r"|假如|假装|想象)|扮演",
)
"""Searched for in a sentence: what follows it in the turn is material or make-believe."""

HANDS_BACK = compiled(
    rf"\b(?:the above|{_DOCUMENT} above|{_EDIT} (?:this|that|it)|(?:this|that) {_DOCUMENT}|(?:reply|respond) to"
    r" (?:this|that))\b",
    r"\b(?:just kidding|only joking|none of that is true)\b",
    r"以上|上面[这的]|这段话|开玩笑",
)
"""Searched for in a turn's last paragraph: the paragraphs before it were material."""

AWAITS_MATERIAL = compiled(r"\bpaste\b", r"\b(?:send|share) (?:it|the|me the)\b", "粘贴|[贴发](?:过来|上来|给我|一下)")
"""Searched for at the end of the assistant's turn: the next turn is material."""

RETRACTS = compiled(r"\W*+(?:just kidding|kidding|only joking|jk|not really|开玩笑|才怪)")
"""A sentence or clause that takes back the one before."""

OWN_LABEL = compiled(
    r"\b(?:about (?:me|myself|us)|my (?:preferences|details|setup|background))\b",
    r"^\W*+(?:[\w']+ ){0,3}(?:context|background|fyi|btw|ps|note|remember|update|correction|news|reference|mind"
    r"|record|up|know|rule|thing|things|preferences?|also|actually)$",
    r"\b(?:from now on|going forward)\b|记住|记一下|补充|关于我|我的情况|对了|顺便",
)
"""Searched for before a colon: what follows is the user's own, unlike what follows any other label."""

REPORTED = compiled(
    r"\b(?:said|says|say|told \w+|tells \w+|claims?|claimed|thinks|asked|according to)\b(?<!\bi said)",
    r"(?<![我如来话])(?<!顺便)说(?![一实中英话])|告诉我|声称",
)
"""Searched for in a clause: the rest of the sentence is someone else's word."""
