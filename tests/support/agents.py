"""Running the command, a guide's examples and a throw-away plugin as a user would."""

import os
import re
import subprocess
import sys
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"
COMMAND = [sys.executable, "-m", "stillroom_cli"]
NO_MODEL = '[embedder]\nuse = "none"\n'


def run(*arguments, stdin=b"", **variables):
    environment = os.environ | variables
    return subprocess.run([*COMMAND, *map(str, arguments)], input=stdin, capture_output=True, env=environment)


def examples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (DOCS / page).read_text("utf-8"), re.MULTILINE | re.DOTALL)


def run_shell_examples(page, directory, **variables):
    """Run a guide's `sh` blocks as one script, and return what it prints."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    script = ["bash", "-eo", "pipefail", "-c", "\n".join(examples(page, "sh"))]
    environment = os.environ | {"PATH": path} | variables
    done = subprocess.run(script, cwd=directory, env=environment, input="", capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def install(site, name, source, **entries):
    """Put a one-module distribution in the folder `site`. Each keyword is a stage, with its `name = target`."""
    info = site / f"{name}-1.0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("".join(f"[stillroom.{s}]\n{line}\n" for s, line in entries.items()))
    (site / f"{name}.py").write_text(source)
