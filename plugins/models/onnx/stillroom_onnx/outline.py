"""A model's graph with its weights left on disk.

Given a whole file, ONNX Runtime reads every weight into memory, some twice. Given a graph whose weights are
"external data" at their offsets in that same file, it maps them, and the table of word vectors, half of a small
model, is read only where it is used. The field numbers are those of onnx.proto.
"""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

_GRAPH, _INITIALIZER, _RAW_DATA = 7, 5, 9
_EXTERNAL_DATA, _DATA_LOCATION, _EXTERNAL = 13, 14, 1
_VARINT, _SIZED = 0, 2
_FIXED_SIZES = {1: 8, 5: 4}
_LARGE = 1 << 16


def outline(path: Path) -> bytes:
    """Return the model with its large weights replaced by references to `path`.

    Raises ValueError for a file that is not a protocol buffer.
    """
    with path.open("rb") as file:
        return _rewrite(file, path.stat().st_size, (_GRAPH, _INITIALIZER, _RAW_DATA), path.name)


def _rewrite(file: BinaryIO, end: int, route: tuple[int, ...], name: str) -> bytes:
    """Copy one message, following the field numbers in `route` down to the weights."""
    parts = []
    for number, start, body, stop in _fields(file, end):
        if number != route[0] or stop - body < _LARGE:
            file.seek(start)
            parts.append(file.read(stop - start))
        elif route[1:]:
            parts.append(_sized(number, _rewrite(file, stop, route[1:], name)))
        else:
            for key, value in (("location", name), ("offset", body), ("length", stop - body)):
                parts.append(_sized(_EXTERNAL_DATA, _sized(1, key.encode()) + _sized(2, os.fsencode(str(value)))))
            parts.append(_varint(_DATA_LOCATION << 3 | _VARINT) + _varint(_EXTERNAL))
    return b"".join(parts)


def _fields(file: BinaryIO, end: int) -> Iterator[tuple[int, int, int, int]]:
    """Yield each field's number, and where it starts, its value starts and it stops."""
    while (start := file.tell()) < end:
        number, kind = divmod(_read_varint(file), 8)
        length = _read_varint(file) if kind in (_VARINT, _SIZED) else _FIXED_SIZES.get(kind, end)
        body = file.tell()
        stop = body if kind == _VARINT else body + length
        if stop > end:
            raise ValueError("it is cut short, or is not an ONNX file")
        yield number, start, body, stop
        file.seek(stop)


def _read_varint(file: BinaryIO) -> int:
    value = 0
    for shift in range(0, 70, 7):
        [byte] = file.read(1)
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            return value
    raise ValueError("it is not an ONNX file")


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + _varint(value >> 7)


def _sized(number: int, payload: bytes) -> bytes:
    return _varint(number << 3 | _SIZED) + _varint(len(payload)) + payload
