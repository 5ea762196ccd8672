import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from stillroom import Stillroom, StoreError, limits

CONFIG = {"embedder": {"use": "none"}}
PRELUDE = """
import os, resource, signal, sys
from stillroom import InputError, Stillroom, StoreError, limits
def opened(folder=sys.argv[1]):
    return Stillroom(folder, config={"embedder": {"use": "none"}})
"""


def run(code, *arguments):
    done = subprocess.run([sys.executable, "-c", PRELUDE + code, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def fill(folder, count=300):
    with Stillroom(folder, config=CONFIG) as room:
        room.remember_many({"text": f"note {n} " + "padding " * 50, "kind": "turn"} for n in range(count))
    return folder / "stillroom.db"


def test_a_disk_that_takes_no_more_fails_the_write_and_nothing_else(tmp_path):
    fill(tmp_path, 3)
    code = """
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
with opened() as room:
    resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, resource.RLIM_INFINITY))
    try:
        room.remember_many({"text": f"large {n} " * 50, "kind": "turn"} for n in range(2000))
    except StoreError as error:
        print(error)
    assert room.count() == 3 and not room.recall("large").hits
    resource.setrlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    room.remember("room again")
    assert room.recall("room again").hits
"""
    assert "disk" in run(code, tmp_path)


def test_a_read_only_folder_gives_a_clear_error(tmp_path):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        before = fill(folder, 3).read_bytes()
        (folder / "stillroom.db").chmod(0o444)
        folder.chmod(0o555)
        code = """
opened(sys.argv[2]).remember("import everything while the code is still readable")
room = opened()
room._space.stages.plugins.calls("store", "open_store"), room._space.stages.screen(["x"])
if os.geteuid() == 0:
    os.setuid(65534)
try:
    room.remember("no way")
except StoreError as error:
    print(error)
"""
        message = run(code, folder, tmp_path)
        folder.chmod(0o700)
        assert "folder" in message
        assert (folder / "stillroom.db").read_bytes() == before


@pytest.mark.parametrize("share", [0, 0.00002, 0.01, 0.5, 0.97])
def test_a_truncated_file_is_named_as_damaged(tmp_path, share):
    file = fill(tmp_path)
    os.truncate(file, int(file.stat().st_size * share))
    before = file.read_bytes()
    with Stillroom(tmp_path, config=CONFIG) as room, pytest.raises(StoreError, match=r"damaged.*backup"):
        room.recall("note")
    assert file.read_bytes() == before


@pytest.mark.parametrize(("change", "message"), [("user_version = 2", "format 2"), ("application_id = 7", "another")])
def test_a_newer_or_foreign_store_is_refused_untouched(tmp_path, change, message):
    file = fill(tmp_path, 3)
    with closing(sqlite3.connect(file)) as raw:
        raw.execute(f"PRAGMA {change}")
    before = {each.name: each.read_bytes() for each in tmp_path.iterdir()}
    with Stillroom(tmp_path, config=CONFIG) as room, pytest.raises(StoreError, match=message):
        room.remember("anything")
    assert {each.name: each.read_bytes() for each in tmp_path.iterdir()} == before


def test_a_locked_store_times_out_for_writers_and_not_for_readers(tmp_path):
    file = fill(tmp_path, 3)
    with (
        closing(sqlite3.connect(file)) as raw,
        Stillroom(tmp_path, config=CONFIG | {"store": {"timeout": 0.1}}) as room,
    ):
        raw.execute("BEGIN IMMEDIATE")
        assert room.recall("note").hits
        with pytest.raises(StoreError, match="locked"):
            room.remember("waits")


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_input_past_each_limit_is_refused_under_a_cap_on_memory(tmp_path):
    code = """
import itertools
room, huge = opened(), "word " * 20_000_000
room.remember("warm"), room.recall("warm"), room.write("/warm.md", "warm")
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 64 * 2**20,) * 2)
calls = [lambda name=name: room.remember("x", **{name: huge}) for name in ("id", "path", "key", "tags", "source", "at")]
calls += [
    lambda: room.remember(huge),
    lambda: room.recall(huge),
    lambda: room.write("/big.md", huge),
    lambda: room.remember("x", metadata={"a": [huge]}),
    lambda: room.remember("x", tags=["t"] * (limits.TAGS + 1)),
    lambda: room.remember("x", path="/a" * (limits.DEPTH + 1)),
    lambda: room.remember("x", vector=range(1, 10**9)),
    lambda: room.remember_many(itertools.repeat({"text": "x"})),
]
for call in calls:
    try:
        call()
    except InputError as error:
        print(error)
"""
    messages = run(code, tmp_path).splitlines()
    assert len(messages) == 14
    assert max(map(len, messages)) < 200
    assert f"{limits.TEXT:,}" in messages[6]
