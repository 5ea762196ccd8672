"""Where a memory folder is, and who may read it."""

import os
from pathlib import Path

from stillroom.errors import InputError, StoreError


def locate(folder: str | os.PathLike[str] | None) -> Path:
    """Return the folder given, or else `STILLROOM_FOLDER`, or else the platform's user data folder."""
    if chosen := folder or os.environ.get("STILLROOM_FOLDER"):
        return absolute(chosen)
    from platformdirs import user_data_path

    return user_data_path("stillroom", appauthor=False)


def absolute(path: str | os.PathLike[str]) -> Path:
    """Return a file system path with `~` spelled out."""
    try:
        if "\0" not in str(found := Path(path).expanduser().absolute()):
            return found
    except (TypeError, RuntimeError):
        pass
    raise InputError(f"{str(path)[:80]!r} is not a usable path.")


def make_private(folder: Path) -> Path:
    """Create the folder if need be, readable by its owner alone. One that holds files keeps its mode."""
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        if folder.stat().st_mode & 0o077 and os.access(folder, os.W_OK) and not any(folder.iterdir()):
            folder.chmod(0o700)
    except OSError as error:
        raise StoreError(f"Cannot use {folder} as the memory folder: {error.strerror}. Choose another.") from error
    return folder
