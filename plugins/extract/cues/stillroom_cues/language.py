"""The shape of one language's cues."""

import re

from attrs import frozen

Pattern = re.Pattern[str]


def one_of(words: str) -> str:
    """Return a pattern for any of these words, in which an underscore stands for a space."""
    return "(?:{})".format("|".join(word.replace("_", " ") for word in words.split()))


def compiled(*alternatives: str) -> Pattern:
    return re.compile("|".join(f"(?:{each})" for each in alternatives), re.IGNORECASE)


@frozen(kw_only=True)
class Language:
    """Patterns are matched at the start of a clause, unless their note says that they are searched for."""

    joint: Pattern
    """Searched for: what parts two clauses."""
    lead_in: Pattern
    """Words before a statement that add nothing to it."""
    question: Pattern
    request: Pattern
    unreal: Pattern
    """Searched for: makes its clause, and the rest of the sentence, a guess, a wish or a joke."""
    condition: Pattern
    """Makes the clauses before it hypothetical too."""
    passing: Pattern
    """Searched for: shows that a clause is about the task or the moment at hand."""
    trouble: Pattern
    """Searched for: the same, but for a preference, which may well be about errors."""
    spellings: tuple[tuple[Pattern, str], ...]
    """Substitutions that put a clause in the form that the cues expect."""
    cues: tuple[tuple[str, Pattern], ...]
    """Each directory with its cue. The first that matches wins."""
    dated_event: Pattern
    """An event, if the clause also names a time."""
    ahead: Pattern
    """Searched for: shows that "on Friday" is the coming one."""
    habit: Pattern
    """Searched for: shows that "Friday" is no one day."""
    states: tuple[tuple[Pattern, str], ...]
    """Searched for in a past event: each change, with a template for the state that it leaves."""
    sequel: Pattern
    """A sentence that says more of the person or animal in the one before."""
    choice: Pattern
    """Searched for in the assistant's turn: a question about a preference, with groups for two options."""
    chosen: str
    """A template for the answer."""
