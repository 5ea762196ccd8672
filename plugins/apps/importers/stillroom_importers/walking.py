"""The files in a folder that are worth adding."""

import re
from collections.abc import Iterator
from pathlib import Path

import re2  # type: ignore[import-untyped]
from pathspec import GitIgnoreSpec

from stillroom_importers.reports import Problem

_GENERATED_FOLDERS = ("node_modules", "__pycache__", "site-packages")
_GENERATED_FILES = (".lock", "-lock.json", "-lock.yaml", "go.sum", ".min.js", ".min.css", ".map", ".svg", ".egg-info")
_KEYS = (".pem", ".key", ".env", "id_rsa", "id_ecdsa", "id_ed25519")

Rules = list[tuple[Path, GitIgnoreSpec]]


def walk(root: Path, memory: Path) -> Iterator[Path | Problem | OSError]:
    """Yield, in order, each file to add, why something is left out, or why it cannot be read. No link is followed."""
    pending: list[tuple[Path, Rules]] = [(root, _inherited(root))]
    while pending:
        folder, rules = pending.pop()
        try:
            rules = rules + _rules(folder, folder / ".gitignore")
            entries = [(entry, _reason(entry, rules, memory)) for entry in sorted(folder.iterdir())]
        except OSError as error:
            yield OSError(error.errno, error.strerror, str(folder))
            continue
        for entry, reason in entries:
            if reason:
                yield Problem(str(entry), reason)
            elif entry.is_file():
                yield entry
        pending += [(entry, rules) for entry, reason in reversed(entries) if not reason and entry.is_dir()]


def _reason(entry: Path, rules: Rules, memory: Path) -> str:
    name = entry.name.lower()
    if entry.is_symlink() or entry.resolve() != entry:
        return "a link"
    if name.startswith("."):
        return "hidden"
    if _is_ignored(entry, rules):
        return "in .gitignore"
    if entry == memory or (entry.parent == memory and name.startswith("stillroom.")):
        return "the memory itself"
    if name in _GENERATED_FOLDERS or name.endswith(_GENERATED_FILES) or (entry / "pyvenv.cfg").exists():
        return "generated"
    if entry.is_file():
        return "may hold keys" if name.endswith(_KEYS) else ""
    return "" if entry.is_dir() else "not a regular file"


def _is_ignored(entry: Path, rules: Rules) -> bool:
    """The nearest file that has a say decides."""
    for folder, spec in reversed(rules):
        name = entry.relative_to(folder).as_posix().encode(errors="replace").decode()
        if (ignored := spec.check_file(name + "/" * entry.is_dir()).include) is not None:
            return ignored
    return False


def _inherited(root: Path) -> Rules:
    """Return the rules that reach a folder from the repository around it."""
    folders = [root, *root.parents]
    for height, top in enumerate(folders):
        if (top / ".git").exists():
            above = (_rules(folder, folder / ".gitignore") for folder in reversed(folders[1 : height + 1]))
            return _rules(top, top / ".git/info/exclude") + [rule for rules in above for rule in rules]
    return []


def _rules(folder: Path, file: Path) -> Rules:
    if file.is_symlink() or not file.is_file():
        return []
    patterns = filter(_is_valid, file.read_text("utf-8-sig", errors="replace").splitlines())
    return [(folder, GitIgnoreSpec.from_lines(patterns, backend="re2"))]


def _is_valid(pattern: str) -> bool:
    """Git passes over a pattern that it cannot read."""
    try:
        GitIgnoreSpec.from_lines([pattern], backend="re2")
    except (ValueError, re.error, re2.error):
        return False
    return True
