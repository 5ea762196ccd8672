"""What each signal is worth. One point makes a memory about e times as likely to be the one wanted."""

from attrs import frozen

from stillroom import option


@frozen(eq=False, kw_only=True)
class Weights:
    meaning: float = option(6.5, "Weight of the vector's closeness to the query's.")
    words: float = option(4.5, "Weight of BM25, as a share of the query's terms.")
    identifier: float = option(3.0, "Weight of holding the query's identifiers, codes and long numbers exactly.")
    name: float = option(2.0, "Weight of holding the proper names in the query, for a fact.")
    verbatim: float = option(4.5, "Weight of holding all of the query's terms, where few do and the vector is far.")
    speaker: float = option(2.7, "Weight of being said by, or about, the speaker whom the query names.")
    date: float = option(4.6, "Weight of being dated in or near a time that the query names.")
    directory: float = option(4.5, "Weight of the query's terms that a memory's path holds and its text lacks.")
    tags: float = option(2.0, "Weight of having one of `boost_tags`.")

    nearby_words: float = option(9.0, "Weight of the query's terms that only the surrounding turns hold.")
    nearby_meaning: float = option(6.2, "Weight of a nearby turn's being closer to the query.")
    reply: float = option(1.0, "Weight of following a question that matches the query.")
    personal: float = option(1.6, "Weight of matching in a statement that the speaker makes about themselves.")
    length: float = option(0.3, "Weight of a turn's length, against very short ones.")
    news: float = option(0.2, "Weight against a turn that names no time.")
    asking: float = option(0.7, "Weight against a turn that ends in a question.")
    echo: float = option(1.8, "Weight against a turn that is like an earlier candidate.")
    opening: float = option(0.7, "Weight of coming early in a session.")

    phrase: float = option(2.2, "Weight of holding the query's terms side by side.")
    word_forms: float = option(2.6, "Weight of words that begin like the query's.")
    examples: float = option(2.0, 'Weight of an example of what the query asks for, as "violin" is of "instrument".')
    asked_time: float = option(3.1, "Weight of naming a time, if the query asks when.")
    asked_name: float = option(1.6, "Weight of holding a name, if the query asks who, where or which.")
    told_date: float = option(1.3, 'Weight of naming, as "yesterday" may, a time that the query names.')
    sentence: float = option(2.5, "Weight of the query's terms in a passage's best sentence.")
    fact: float = option(2.5, "Weight of being a fact, among turns and passages.")
