"""Which space a project's memories are in."""

import os
from hashlib import blake2b
from pathlib import Path


def space(directory: str | Path) -> str:
    """Name a directory's own space. Two projects with one name differ by the hash of their full paths."""
    root = Path(directory).resolve()
    name = "".join(each if each.isalnum() else "-" for each in root.name[:60])
    return f"project-{name}-{blake2b(os.fsencode(root), digest_size=6).hexdigest()}"
