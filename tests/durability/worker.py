"""One of the processes in the crash test. It logs each step before it starts and once it is acknowledged."""

import json
import os
import random

from stillroom import NotFoundError, Stillroom

CONFIG = {"embedder": {"use": "none"}}


def work(folder, log_file, name):
    rng = random.Random(name)
    log = os.open(log_file, os.O_WRONLY | os.O_APPEND | os.O_CREAT)

    def note(*entry):
        os.write(log, json.dumps(entry).encode() + b"\n")

    def vector():
        return [rng.gauss(0, 1) for _ in range(16)]

    mine = []
    with Stillroom(folder, config=CONFIG) as room:
        try:
            for step in range(10_000):
                id, action = f"{name}-{step}", rng.choice(["write", "batch", "update", "move", "forget", "recall"])
                if action == "write":
                    room.remember(f"note {id}", id=id, path=f"/{name}/a", vector=vector())
                    note("wrote", id)
                    mine.append(id)
                elif action == "batch":
                    ids = [f"{id}-{n}" for n in range(5)]
                    note("batch", *ids)
                    room.remember_many({"text": each, "id": each, "kind": "turn", "vector": vector()} for each in ids)
                    note("wrote", *ids)
                elif action == "update":
                    key = f"dial{rng.randrange(20)}"
                    room.remember(f"{key} reads {id}", id=id, key=key, path="/shared", vector=vector())
                    note("wrote", id)
                elif action == "move" and mine:
                    try:
                        room.mv(f"/{name}/a", f"/{name}/{step}")
                    except NotFoundError:
                        continue
                elif action == "forget" and mine:
                    note("forgetting", gone := mine.pop(rng.randrange(len(mine))))
                    room.forget(gone)
                    note("forgot", gone)
                elif action == "recall":
                    hits = room.recall(f"dial{rng.randrange(20)}", under="/shared", vector=vector()).hits
                    dials = [hit.text.split()[0] for hit in hits]
                    assert len(dials) == len(set(dials)), f"two current versions: {hits}"
                    note("recalled")
        except Exception as error:
            note("failed", repr(error))
            raise
