"""Scoring an extractor on the labelled turns in tests/lifecycle/data."""

from pathlib import Path

from attrs import Factory, define

from stillroom.testing.extractor import turn

DATA = Path(__file__).parents[1] / "lifecycle" / "data"


@define
class Score:
    """A fact is right if it holds the word of one of its turn's labels, and a label is found if a fact does."""

    turns: int = 0
    facts: int = 0
    labels: int = 0
    misfiled: list = Factory(list)
    wrong: list = Factory(list)
    missed: list = Factory(list)

    @property
    def precision(self):
        return 1 - len(self.wrong) / self.facts

    @property
    def recall(self):
        return 1 - len(self.missed) / self.labels


def score(extractor, name):
    result = Score()
    for line in (DATA / name).read_text("utf-8").splitlines():
        if line.startswith("#"):
            continue
        role, given, text = line.split(" | ", 2)
        for directory in ("profile", "preferences", "entities", "events"):
            given = given.replace(f"{directory}=", f"|{directory}=")
        labels = [label.strip().split("=") for label in given.split("|")[1:]]
        facts = extractor.extract(turns=[turn(text.replace("\\n", "\n"), role)])
        result.turns += 1
        result.facts += len(facts)
        result.labels += len(labels)
        result.missed += [text for _, word in labels if not any(word in fact["text"] for fact in facts)]
        for fact in facts:
            paths = [f"/user/{directory}" for directory, word in labels if word in fact["text"]]
            if not paths:
                result.wrong.append(fact["text"])
            elif fact["path"] not in paths:
                result.misfiled.append(fact["text"])
    return result
