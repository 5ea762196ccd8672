"""Compare the `hybrid` and `tree` rankers on notes that are filed by person and by project.

The notes and questions are generated from the templates below, which a model wrote. Run it from the project's root:

    python tests/benchmarks/tree.py
"""

import tempfile
from collections import defaultdict
from itertools import pairwise
from statistics import fmean

from stillroom import Stillroom

PEOPLE = {
    "Amara Bruno Chiara Dmitri Esme Farouk": [
        ("What is {}'s code style?", "Code style: lines of at most {} characters"),
        ("When is {}'s stand-up?", "Joins the stand-up {} minutes after nine"),
        ("Where is {}'s desk?", "Sits at desk {} by the window"),
    ],
    "小王 老李 小张 老陈 小刘 老赵": [
        ("{}的代码风格", "代码风格：每行最多 {} 个字符"),
        ("{}的工位在哪里", "工位在靠窗的 {} 号"),
        ("{}的年假还剩几天", "年假还剩 {} 天"),
    ],
}
PROJECTS = "heron lantern quarry saffron tundra willow"
TOPICS = [
    ("Which port does {} listen on?", "The service listens on port 80{}"),
    ("How long does {} keep backups?", "Backups are deleted after {} days"),
    ("How many reviewers does {} need?", "A merge needs {} approving reviewers"),
]


def cases():
    """Yield each note with its group and its question. Half of the people's notes name them; half rely on the path."""
    for names, topics in PEOPLE.items():
        for n, name in enumerate(names.split()):
            for question, note in topics:
                text = note.format(40 + n) if n % 2 else f"{name}: {note.format(40 + n)}"
                yield "person", question.format(name), {"text": text, "path": f"/user/entities/{name}"}
    for n, name in enumerate(PROJECTS.split()):
        for question, note in TOPICS:
            yield "project", question.format(name), {"text": note.format(10 + n), "path": f"/projects/{name}"}


def measure(ranker):
    marks = defaultdict(list)
    every = list(cases())
    with tempfile.TemporaryDirectory() as folder, Stillroom(folder, config={"ranker": {"use": ranker}}) as room:
        ids = [receipt.id for receipt in room.remember_many([note for _, _, note in every])]
        for (group, question, note), id in zip(every, ids, strict=True):
            hits = room.recall(question, budget=300).hits
            marks[f"{group}: right note first"].append([hit.id for hit in hits[:1]] == [id])
            marks[f"{group}: reply holds another's note"].append(any(hit.path != note["path"] for hit in hits))
        apart = [n for start in range(4) for n in range(start, len(every), 4)]
        for first, second in pairwise(apart):
            hits = room.recall(f"{every[first][1].rstrip('?')}? {every[second][1]}", limit=2).hits
            marks["two questions in one: both answers in two hits"].append(
                {h.id for h in hits} == {ids[first], ids[second]}
            )
    return {f"{name} ({len(each)})": fmean(each) for name, each in marks.items()}


if __name__ == "__main__":
    results = {ranker: measure(ranker) for ranker in ("hybrid", "tree")}
    print("| | hybrid | tree |\n| --- | --- | --- |")
    for name in results["tree"]:
        print(f"| {name} | {results['hybrid'][name]:.2f} | {results['tree'][name]:.2f} |")
