"""Words and patterns that tell what a query asks for and what a turn does."""

import re

ROLES = frozenset({"user", "human", "assistant", "ai", "agent", "bot", "model", "system", "developer", "tool"})
"""Speakers that are no names."""
ASKERS = ("user", "User", "human", "Human", "me", "Me")
"""The speakers whom a query calls "I"."""
ROOTS = frozenset({"user", "agent", "resources", "sessions", "memories"})
"""Directories that say nothing of what is in them."""

FRAMING = """
    kind type sort thing anything something name mention say tell describe talk discuss chat happen remember
    remind recall please recently currently likely might many much long often time get go make take use
"""
"""Words that shape a question without giving its topic."""
CHINESE_FRAMING = re.compile(
    "什么|怎么样?|怎样|如何|多少|哪[些里儿个]?|为何|是否|有没有|时候|请问|告诉|记得|讨论|发生|现在|目前|一下|[谁几聊说做过些]"
)

FIRST_PERSON = re.compile(r"\b(?:i|me|my|mine|we|us|our)\b|我", re.IGNORECASE)
SECOND_PERSON = re.compile(r"\b(?:you|your|yours|u)\b|[你您]", re.IGNORECASE)
SENTENCE = re.compile(r"[^.!?。！？\n]+[.!?。！？]*")
QUESTION = re.compile("[?？吗]")
IDENTIFIER = re.compile(r"^(?!(?:19|20)\d\d$)\d{3}|\D\d{3}|\w\w[_.]\w\w|[a-z]-?\d|\d[a-z]\d")
_SURNAME = (
    "[王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩邓冯曹彭曾肖田董潘袁蔡蒋余杜叶程魏苏吕丁卢姚沈钟姜崔谭陆范汪廖贾韦夏"
    "邹孟熊秦邱尹薛闫雷侯陶贺顾郝龚邵钱戴莫孔汤]"
)
_PERSON = f"[小老阿](?!程序){_SURNAME}|{_SURNAME}(?:总(?![是共])|姐|哥|老师|经理|医生)"
_POSSESSOR = r"\b(?!(?:What|Who|Where|When|How|Why|It|That|There|Here|He|She|Let)\b)[A-Z][a-z]+(?=['’]s)"
NAME = re.compile(rf"(?<=[a-z,] )[A-Z][a-z]+|{_POSSESSOR}|{_PERSON}|^{_SURNAME}\w{{1,2}}(?=的)")
"""A proper name in a query."""

WEEKDAY = re.compile(r"\w+day(?<!yesterday)(?<!today)|(?:周|星期|礼拜).", re.IGNORECASE)

ASKS_TIME = re.compile(
    r"^\W*(?:since )?when\b|\bhow long\b|\b(?:what|which) (?:year|month|day|date|time)\b"
    "|什么时候|何时|哪一?[天年]|几[月号点]|多久",
    re.IGNORECASE,
)
GIVES_TIME = re.compile(
    r"\b(?:\w{2,6}day|tomorrow|tonight|ago|last|next|recently|just|since|(?:week|weekend|month|year)s?|(?:19|20)\d\d)\b"
    "|[今昨明前后去][天年晚]|[上下这本]个?[周月]|星期|周[一二三四五六日末]|\\d ?[年月号日点]|刚|最近",
    re.IGNORECASE,
)
ASKS_NAME = re.compile(
    r"\b(?:where|who|whom|which|called|names?|titles?|places?|city|cities|country|countries|books?|films?|movies?)\b",
    re.IGNORECASE,
)
GIVES_NAME = re.compile(r"(?<=[a-z] )[\"“']?[A-Z][A-Za-z]|[\"“][A-Z]")
"""A capital inside a sentence. One after a comma is mostly the person addressed."""

EXAMPLES = {
    "pet animal": "dog puppy pup cat kitten rabbit hamster bird parrot fish turtle snake lizard horse",
    "dog": "puppy pup",
    "family relative": "mother father parents sister brother sibling son daughter kids child wife husband aunt uncle "
    "cousin grandma grandmother grandpa grandfather niece nephew",
    "child kid": "child kid son daughter baby toddler",
    "partner relationship spouse": "wife husband girlfriend boyfriend fiance married wedding dating single divorce",
    "job career profession work occupation": "job career work company office boss colleague hired promotion business",
    "education study school degree": "school college university degree class course exam graduate student",
    "health illness injury medical": "doctor hospital sick pain hurt injury surgery "
    "allergy flu fever medication therapy",
    "sport exercise workout activity hobby": "run swim hike cycling bike climb ski surf yoga gym tennis golf "
    "football soccer basketball baseball boxing dance camping fishing",
    "hobby activity art": "paint draw photography knit pottery gardening bake cook read write chess craft",
    "instrument music": "guitar piano violin drums bass flute cello saxophone trumpet band song concert",
    "food meal dish eat": "breakfast lunch dinner recipe pizza pasta salad soup rice chicken "
    "sandwich cake dessert snack",
    "drink beverage": "coffee tea beer wine juice soda",
    "vehicle": "car truck bike motorcycle van",
    "travel trip vacation holiday visit": "travel trip vacation holiday visit flight tour abroad",
    "book": "novel read author",
    "film movie": "film movie watch cinema",
    "event": "party festival concert conference wedding ceremony workshop competition tournament",
}
"""Everyday categories, and words that a text about one of them uses in its place."""
