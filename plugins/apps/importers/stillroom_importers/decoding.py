"""From a file to its text."""

import io
from pathlib import Path

from stillroom.errors import InputError


def contents(file: Path, most: int) -> bytes:
    with file.open("rb") as stream:
        if file.stat().st_size > most or len(data := stream.read(most + 1)) > most:
            raise InputError(f"It is over the limit of {most // 10**6:,} MB.")
    return data


def decode(data: bytes) -> str:
    """Drop a byte-order mark, and end every line with a line feed."""
    try:
        text = io.TextIOWrapper(io.BytesIO(data), "utf-8-sig").read()
    except UnicodeDecodeError as error:
        raise InputError(f"It is not UTF-8 text (byte {error.start + 1}). Save it as UTF-8.") from None
    if "\0" in text:
        raise InputError("It holds NUL bytes, as UTF-16 and binary files do. Save it as UTF-8 text.")
    return text
