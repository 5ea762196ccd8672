"""Eight processes share one folder while they are killed at random. STILLROOM_KILLS sets how often."""

import json
import multiprocessing
import os
import random
import sqlite3
import time
from collections import Counter, defaultdict
from contextlib import closing

import pytest
from durability.worker import CONFIG, work

from stillroom import Stillroom

KILLS = int(os.environ.get("STILLROOM_KILLS", "24"))


@pytest.mark.timeout(900)
def test_killed_writers_lose_nothing_that_was_acknowledged(tmp_path):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["stillroom.room", "stillroom_sqlite.store"])
    folder, log, rng = tmp_path / "memory", tmp_path / "log", random.Random(0)
    log.touch()

    def start(number):
        process = context.Process(target=work, args=(folder, log, f"p{number}"), daemon=True)
        process.start()
        return process

    running = [start(number) for number in range(8)]
    try:
        for number in range(8, 8 + KILLS):
            goal, deadline = log.stat().st_size + rng.randrange(200, 1200), time.monotonic() + 30
            while log.stat().st_size < goal and time.monotonic() < deadline:
                time.sleep(rng.random() / 100)
            victim = rng.randrange(8)
            running[victim].kill()
            running[victim].join()
            running[victim] = start(number)
    finally:
        for process in running:
            process.kill()
            process.join()

    logged = defaultdict(list)
    for what, *details in map(json.loads, log.read_text().splitlines()):
        logged[what].append(details)
    wrote, forgetting, forgot = (
        {id for ids in logged[what] for id in ids} for what in ("wrote", "forgetting", "forgot")
    )
    assert logged["failed"] == []
    assert forgot
    assert logged["recalled"]
    with Stillroom(folder, config=CONFIG) as room:
        memories = {memory.id: memory for memory in room.memories()}
        assert wrote - forgetting <= memories.keys()
        assert not forgot & memories.keys()
        assert all(len({id in memories for id in batch}) == 1 for batch in logged["batch"])
        current = Counter(memory.key for memory in memories.values() if memory.key and memory.status != "superseded")
        assert set(current.values()) == {1}
        for id in [id for id, memory in memories.items() if not memory.key][::10]:
            assert id in [hit.id for hit in room.recall(id).hits]
    with closing(sqlite3.connect(folder / "stillroom.db")) as raw:
        assert raw.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
