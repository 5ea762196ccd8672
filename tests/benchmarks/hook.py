"""How long Claude Code waits for each hook, with 10,000 memories in the project. Run it on an idle machine."""

import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

from stillroom import Stillroom
from stillroom_claude_code import projects

MEMORIES = 10_000
ROUNDS = 9
PARTS = "parser cache router scheduler exporter billing search login mailer uploader".split()
TRAITS = "timeout retries owner port queue index schema limit region alert".split()


def fill(folder, project):
    """Nine in ten are turns of past sessions; the rest are preferences, all of which a briefing has to weigh."""
    draw = random.Random(0)

    def memory(n):
        text = f"The {draw.choice(TRAITS)} of the {draw.choice(PARTS)} in service {n} is {draw.randrange(9999)}."
        if n % 10 == 0:
            return {"text": text, "path": "/user/preferences", "key": str(n)}
        return {"text": text, "kind": "turn", "path": "/sessions", "session": f"past-{n // 50}", "speaker": "user"}

    with Stillroom(folder, space=projects.space(project)) as room:
        room.remember_many(map(memory, range(MEMORIES)))


def time_hook(command, payload):
    start = perf_counter()
    reply = subprocess.run(command, shell=True, input=json.dumps(payload), capture_output=True, text=True).stdout
    elapsed = perf_counter() - start
    answers = payload["hook_event_name"] in ("SessionStart", "UserPromptSubmit")
    assert "additionalContext" in reply if answers else not reply, reply
    return elapsed


def main(scratch):
    folder = str(Path(scratch, "memory"))
    os.environ |= {"CLAUDE_CONFIG_DIR": scratch, "CLAUDE_PROJECT_DIR": scratch, "ORT_DISABLE_TELEMETRY": "1"}
    os.environ.pop("STILLROOM_CONFIG", None)
    fill(folder, scratch)
    install = [sys.executable, "-m", "stillroom_cli", "claude-code", "install", "--json", "--folder", folder]
    command = json.loads(subprocess.check_output(install))["command"]
    times = {}
    for n in range(ROUNDS):
        for name, fields in {
            "SessionStart": {"source": "startup"},
            "UserPromptSubmit": {"prompt": f"I prefer short {TRAITS[n]} names. Who changed the {PARTS[n]}?"},
            "Stop": {"last_assistant_message": f"The {PARTS[n]} was changed last week."},
            "PreCompact": {"trigger": "auto"},
        }.items():
            payload = {"hook_event_name": name, "session_id": "now", "cwd": scratch, **fields}
            times.setdefault(name, []).append(time_hook(command, payload))
    for name, each in times.items():
        print(f"{name}: median {median(each) * 1e3:.0f} ms, slowest {max(each) * 1e3:.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as made:
        main(made)
