"""Paths name places in a space's tree. They never touch a file system."""

import re
import unicodedata
from functools import lru_cache

from stillroom import limits
from stillroom.errors import InputError

_VIKING = re.compile(r"viking://(?:(user|agent)/memories(?=/|$))?")
_FORBIDDEN = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff\\]")


def normalise(path: object) -> str:
    """Return a path with one leading slash and no empty segment."""
    if not isinstance(path, str) or not 0 < len(path) <= limits.PATH:
        raise InputError(f"A path is text of 1 to {limits.PATH} characters, such as /user/preferences.")
    return _normalise(path)


@lru_cache(4096)
def _normalise(path: str) -> str:
    if uri := _VIKING.match(path):
        path = f"{uri[1] or ''}/{path[uri.end() :]}"
    segments = [segment for segment in unicodedata.normalize("NFC", path).split("/") if segment]
    if _FORBIDDEN.search(path) or "://" in path or {".", ".."} & set(segments):
        raise InputError(f"Bad path {path!r}: use names between slashes, with no '.', '..', '\\' or control character.")
    if len(segments) > limits.DEPTH:
        raise InputError(f"A path has at most {limits.DEPTH} segments; this one has {len(segments)}.")
    return "/" + "/".join(segments)


def is_under(path: str, directory: str) -> bool:
    """Whether `path` is `directory` or lies below it, by whole segments."""
    return directory in ("/", path) or path.startswith(directory + "/")


@lru_cache(4096)
def lineage(path: str) -> tuple[str, ...]:
    """Return every directory that `path` is under, itself included and the root left out."""
    segments = path.split("/")
    return tuple("/".join(segments[:depth]) for depth in range(2, len(segments) + 1)) if path != "/" else ()
