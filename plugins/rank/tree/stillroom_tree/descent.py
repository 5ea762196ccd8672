"""Choosing the directories that are worth searching."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from stillroom.paths import lineage


def descend(worth: Mapping[str, float], beam: int, note: Callable[[str], None]) -> list[str]:
    """Return the paths reached by opening, at each level, the `beam` directories with the best path in them."""
    best: dict[str, float] = {}
    children = defaultdict(set)
    for path, own in worth.items():
        for parent, directory in zip(("/", *lineage(path)), lineage(path), strict=False):
            best[directory] = max(best.get(directory, 0.0), own)
            children[parent].add(directory)
    level, reached = ["/"], ["/"]
    while below := sorted((child for each in level for child in children[each]), key=lambda path: (-best[path], path)):
        level = [path for path in below[:beam] if best[path] > 0]
        if len(below) > 1:
            note(f"L0: opened {_listed(level, best)}; passed over {len(below) - len(level)}")
        reached += level
    return [path for path in reached if path in worth]


def _listed(paths: Iterable[str], scores: Mapping[str, float]) -> str:
    return ", ".join(f"{path} ({scores[path]:.2f})" for path in paths) or "nothing"
