"""A store and an export written by the first release, which every later one must open whole.

Never regenerate the files in format-1/. A new format gets a folder of its own beside it.
"""

import gzip
import json
from pathlib import Path

import pytest
from support.fakes import HashEmbedder

from stillroom import Stillroom

FORMAT_1 = Path(__file__).with_name("format-1")
EXPORT = [json.loads(line) for line in (FORMAT_1 / "export.jsonl").read_text("utf-8").splitlines()]


@pytest.fixture(params=["store", "export"])
def room(request, tmp_path, clock):
    if request.param == "store":
        (tmp_path / "stillroom.db").write_bytes(gzip.decompress((FORMAT_1 / "stillroom.db.gz").read_bytes()))
    with Stillroom(tmp_path, config={"embedder": HashEmbedder(dimensions=16)}, clock=clock) as opened:
        if request.param == "export":
            opened.load(EXPORT)
        yield opened


def test_every_record_is_there(room):
    assert json.loads(json.dumps(list(room.dump()))) == EXPORT


def test_it_reads_as_it_did_and_takes_writes(room):
    assert [memory.status for memory in room.history("ghent")] == ["superseded", "current"]
    assert room.recall("Where does Teo live?").hits[0].id == "ghent"
    assert room.recall("Where does Teo live?", as_of="2026-01-15").hits[0].id == "porto"
    assert (room.get("tea").confirmations, room.get("tea").tags) == (1, ("drink", "again"))
    assert (room.get("pass").status, room.get("plan-a").replaced_by) == ("expired", "plan-b")
    assert room.recall("代码风格").hits[0].id == "style"
    assert room.read("/resources/guide.md") == "# Guide\n\nWater the ferns on Fridays.\n"
    assert "Mondays" in room.read("/resources/guide.md", as_of="2026-02-15")
    assert "olives" in room.session("chat").context().text
    assert room.session("chat").commit().stored == ()
    assert room.remember("The port is 7000", key="port").replaced == ("port-2",)
    assert room.maintain().repaired == 0
