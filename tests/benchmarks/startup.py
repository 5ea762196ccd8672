"""How long the command takes to start, against processes that only load what it must. Run it on an idle machine."""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

ROUNDS = 11
COMMAND = str(Path(sys.executable).with_name("stillroom"))
MODEL_ONLY = "from stillroom_onnx.embedder import OnnxEmbedder; OnnxEmbedder().embed(['tea'], 'query')"


def measure(command):
    """Return the seconds on the clock and on the processor."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return perf_counter() - start, sum(after[:2]) - sum(before[:2])


def compare(name, ours, bare):
    rounds = [(*measure(ours), *measure(bare)) for _ in range(ROUNDS)]
    wall, cpu, bare_wall, bare_cpu = map(median, zip(*rounds, strict=True))
    print(f"{name}: {wall * 1e3:.0f} ms, {wall / bare_wall:.2f} times the bare process ({cpu / bare_cpu:.2f} in CPU)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"STILLROOM_FOLDER": folder, "ORT_DISABLE_TELEMETRY": "1"}
        os.environ.pop("STILLROOM_CONFIG", None)
        measure([COMMAND, "remember", "I like oolong tea"])
        compare("--help", [COMMAND, "--help"], [sys.executable, "-c", "import click"])
        compare("recall", [COMMAND, "recall", "tea"], [sys.executable, "-c", MODEL_ONLY])
