"""Words too common to tell one text from another."""

ENGLISH = frozenset(
    """
    a about above after again all also am an and any are as at be because been before being both but by
    can could did do does doing during each for from had has have having he her here hers herself him
    himself his how i if in into is it its itself just me more most my myself no nor not of on once only
    or other our ours ourselves out over own same shall she should so some such than that the their theirs
    them themselves then there these they this those through to too until up us very was we were what
    when where which while who whom whose why with would you your yours yourself will
    aren't can't couldn't didn't doesn't don't hadn't hasn't haven't isn't shouldn't wasn't weren't won't
    wouldn't
    """.split()
)
ACRONYMS = frozenset({"IT", "US", "WHO"})
"""Stop words that name something when they are in capitals."""
CHINESE = frozenset("的了是在我你他她它们吗呢吧啊呀和与这那有就都也个么什哪怎")
