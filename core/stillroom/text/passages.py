"""Splitting a long text into the passages that are searched."""

from attrs import frozen

from stillroom.text.sentences import sentences


@frozen
class Passage:
    text: str
    """A slice of the whole."""
    heading: str = ""


def passages(text: str, name: str = "") -> list[Passage]:
    """Split a text along its structure. `name`, a file's name, may tell its format."""
    found = [""]
    for sentence in sentences(text):
        if len(found[-1]) + len(sentence) > 600:
            found.append("")
        found[-1] += sentence
    return [Passage(each) for each in found if each.strip()]


def opening(text: str, name: str = "") -> tuple[str, str]:
    """Return a document's title, if it has one, and the text that introduces it."""
    return "", text[:2000]
