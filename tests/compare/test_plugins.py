"""Third parties' plugins: generating one, and what happens when one is faulty."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from stillroom import PluginError, Stillroom
from stillroom_compare import scaffold

ROOT = Path(__file__).parents[2]
OPEN = """
import sys
from datetime import datetime, timedelta
from stillroom import Stillroom
now = datetime(2026, 6, 1)
room = Stillroom(sys.argv[1], config=sys.argv[2], clock=lambda: now)
"""
EFFECTS = {
    "store": 'room.remember("Tea is at four"); print((room.folder / "mine.jsonl").exists() and room.count() == 1)',
    "embedder": 'room.remember("Tea is at four"); print(room.stats().embedder == "mine:512")',
    "deduplicator": 'room.remember("Ann calls Bob"); print(room.remember("Bob calls Ann").outcome == "duplicate")',
    "conflict": """
room.remember("The red van is parked outside"); room.remember("The red van was parked outside by Mira")
print([each.reason for each in room.conflicts()] == ["they begin alike"])""",
    "compressor": """
text = " ".join(f"Crate {n} went to the dock." for n in range(40))
print(room.distill([text], budget=30).text.lstrip("… ").startswith(("Crate 36", "Crate 37", "Crate 38")))""",
    "decay": """
id = room.remember("Hello there", kind="turn").id; now += timedelta(days=4)
print(room.levels()[id] == "evicted")""",
    "ranker": 'room.remember("Tea is at four"); print(room.recall("tea").hits[0].score == 0.5)',
    "selector": """
room.remember_many([{"text": "Tea is at four", "kind": "turn"}] * 2)
print("repeats a better one" in [each.reason for each in room.recall("tea").trace.decisions])""",
}
"""For each stage, code that prints True only under the generated plugin."""

SILENT = """
from stillroom import hookimpl
class Plugin:
    @hookimpl
    def deduplicate(self, pairs):
        return %s
"""


def run(*command, **settings):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **settings)
    assert result.returncode == 0, result.stdout[-3000:] + result.stderr[-3000:]
    return result.stdout


@pytest.fixture(scope="module")
def clean_python(tmp_path_factory):
    """A new environment with a plain install."""
    assert shutil.which("uv"), "uv is not on PATH. The services tests need it."
    folder = tmp_path_factory.mktemp("clean")
    run("uv", "venv", "--python", sys.executable, folder, cwd=folder.parent)
    run("uv", "pip", "install", "--no-sources", "--python", folder / "bin/python", ROOT, cwd=folder)
    return folder / "bin/python"


@pytest.mark.services
@pytest.mark.parametrize("stage", scaffold.STAGES)
def test_a_generated_plugin_installs_passes_its_contract_and_takes_effect(stage, clean_python, cli, tmp_path, write):
    cli("new-plugin", stage, "mine")
    package = tmp_path / f"stillroom-{stage}-mine"
    run("uv", "pip", "install", "--python", clean_python, ".[test]", cwd=package)
    assert " passed" in run(clean_python, "-m", "pytest", "-q", cwd=package)
    no_model = '[embedder]\nuse = "none"\n'
    picked = (package / "stillroom.toml").read_text() + ("" if stage == "embedder" else no_model)
    for name, text, expected in (("picked", picked, "True"), ("default", no_model, "False")):
        assert run(clean_python, "-c", OPEN + EFFECTS[stage], name, write(f"{name}.toml", text)).strip() == expected


def test_the_guide_goes_from_nothing_to_a_comparison(cli, install, figures, tmp_path):
    guide = (ROOT / "docs/writing-plugins.md").read_text()
    [command] = re.findall(r"^\$ stillroom (new-plugin .*)", guide, re.M)
    [code] = re.findall(r"```python\n(.*?)```", guide, re.S)
    cli(*command.split())
    [package] = tmp_path.glob("stillroom-*")
    project = tomllib.loads((package / "pyproject.toml").read_text())["project"]
    [(name, target)] = project["entry-points"]["stillroom.deduplicator"].items()
    module, _, plugin = target.partition(":")
    generated = (package / f"{module}.py").read_text()
    (package / f"{module}.py").write_text(code)
    run(sys.executable, "-m", "pytest", "-q", cwd=package, env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"})

    # An edit to the plugin is a new run, not one to resume.
    merged = []
    for source in (generated, code):
        install(project["name"], "deduplicator", name, source, plugin)
        found = figures(package / "stillroom.toml", "--vary", "embedder.use=none")
        merged += [row["mean"] for (metric, _), row in found.items() if metric == "right_merges"]
    assert merged[0] > merged[1]


@pytest.mark.parametrize(
    ("name", "message"),
    [("../up", "lower-case"), ("My", "lower-case"), ("none", "lower-case"), ("cosine", "stillroom-cosine")],
)
def test_a_bad_name_is_refused(cli, tmp_path, name, message):
    assert message in cli("new-plugin", "deduplicator", name, code=2).stderr
    assert not [*tmp_path.iterdir()]


def test_an_existing_folder_is_not_overwritten(cli):
    cli("new-plugin", "decay", "class")
    assert "already exists" in cli("new-plugin", "decay", "class", code=2).stderr


@pytest.mark.parametrize(
    ("sources", "message"),
    [
        (["import no_such_module"], "failed to import"),
        (["raise SystemExit(3)"], "import"),
        (["class Plugin: pass"], "lacks the hook deduplicate"),
        ([SILENT.replace("pairs)", "pears)") % "[]"], "does not fit the hook specs"),
        ([SILENT % "[]"], "broke its contract"),
        ([SILENT % "[1 / 0]"], "ZeroDivisionError"),
        ([SILENT % "[None]"] * 2, "both provide"),
    ],
)
def test_a_faulty_plugin_is_named_and_disturbs_no_other_config(install, tmp_path, sources, message):
    def use(deduplicator):
        with Stillroom(
            tmp_path / deduplicator, config={"embedder": {"use": "none"}, "deduplicator": {"use": deduplicator}}
        ) as room:
            return [room.remember(text).outcome for text in ("Tea is at four", "Tea is at four!")]

    for number, source in enumerate(sources):
        install(f"acme-{number}", "deduplicator", "acme", source)
    with pytest.raises(PluginError, match=message) as error:
        use("acme")
    assert all(f"acme-{number}" in str(error.value) for number in range(len(sources)))
    assert use("guarded") == ["stored", "duplicate"]
