"""Words that add nothing. No negation, hedge, quantity or condition belongs here."""

OPENERS = """
as a matter of fact|as you (?:may |probably )?know|as (?:mentioned|noted|I said) (?:before|earlier|above)
at the end of the day|needless to say|to be honest|in other words|for what it's worth|by the way
of course|you know|I mean
basically|actually|honestly|obviously|essentially|frankly|anyway|well|um+|uh+|hmm+
"""
"""Filler only where commas, or a sentence's start and a comma, set them off."""

PREAMBLES = """
it(?: is|'s) (?:important to note|worth (?:noting|mentioning)) that|it should be noted that|please note that
it goes without saying that|I just wanted to (?:say|mention|let you know) that
"""
"""Filler at the start of a sentence."""

PLEASANTRIES = """
(?:that's a )?(?:great|good|excellent) question|(?:I )?hope (?:this|that) helps|(?:I'd be |I'm )?happy to help
(?:please )?let me know if you have any (?:other |more |further )?questions|thanks for asking
"""
"""Filler as whole sentences."""

SHORTER = {
    "in order to": "to",
    "due to the fact that": "because",
    "in spite of the fact that": "although",
    "in the event that": "if",
    "at this point in time": "now",
    "on a daily basis": "daily",
    "has the ability to": "can",
}

CHINESE = """
说实话|老实说|众所周知|总的来说|总而言之|换句话说|也就是说
值得注意的是|需要注意的是|顺便说一下|怎么说呢|其实|嗯+|呃+
"""
"""Filler at the start of a clause, before a comma."""
