import json
import subprocess
import sys

import pytest
from support.agents import COMMAND, NO_MODEL, examples, install, run, run_shell_examples

from stillroom import Stillroom


@pytest.fixture
def lexical(tmp_path, monkeypatch):
    (tmp_path / "config.toml").write_text(NO_MODEL)
    monkeypatch.setenv("STILLROOM_CONFIG", str(tmp_path / "config.toml"))


def test_the_guide(tmp_path):
    printed = run_shell_examples("cli.md", tmp_path).splitlines()
    assert "- [current since 2025-06-01] Teo lives in Ghent" in printed
    assert "- [2024-03-01] Teo lives in Porto" in printed
    assert any(line.startswith("dropped porto") for line in printed)


@pytest.mark.parametrize(("verb", "slow"), [("--help", "numpy"), ("plugins", "onnxruntime")])
def test_listing_imports_no_sdk(verb, slow):
    done = run(verb, PYTHONPROFILEIMPORTTIME="1")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert (done.returncode, "click" in imported) == (0, True)
    assert not imported & {slow, "mcp", "pydantic", "starlette", "httpx", "tokenizers"}


def test_input_and_output_are_utf8_whatever_the_locale(lexical):
    text = "Đào sống ở Huế 🎈".encode()
    locale = {"PYTHONIOENCODING": "cp1252", "LC_ALL": "C"}
    assert run("remember", "--id", "a", stdin=text, **locale).returncode == 0
    assert run("get", "a", **locale).stdout.startswith(text)


def test_a_closed_pipe_is_quiet(lexical):
    with Stillroom() as room:
        room.remember_many({"text": f"Turn {n} " * 20, "kind": "turn"} for n in range(50))
    with subprocess.Popen([*COMMAND, "list"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_completion_offers_verbs():
    script = [sys.executable, "-c", "from stillroom_cli.main import main; main(prog_name='stillroom')"]
    asking = {"_STILLROOM_COMPLETE": "bash_complete", "COMP_WORDS": "stillroom rem", "COMP_CWORD": "1"}
    assert subprocess.run(script, env=asking, capture_output=True).stdout.split() == [b"plain,remember"]


def test_a_broken_or_clashing_verb_is_named_and_disturbs_no_other(tmp_path, lexical):
    [good] = examples("cli.md", "python")
    site = tmp_path / "site"
    install(site, "good", f"print('noise')\n{good}", command="total = good:total")
    install(site, "broken", "import no_such_module", command="crash = broken:crash")
    install(site, "quitter", "raise SystemExit(0)", command="quit = quitter:quit")
    install(site, "usurper", good, command="stats = usurper:total")
    install(site, "first", good, command="twin = first:total")
    install(site, "second", good, command="twin = second:total")
    path = {"PYTHONPATH": str(site)}
    assert json.loads(run("total", "--json", "--space", "x", **path).stdout) == {"memories": 0}
    assert json.loads(run("stats", "--json", **path).stdout)["space"] == "default"
    listed = run("--help", **path)
    assert (listed.returncode, b"Count the memories" in listed.stdout) == (0, True)
    assert all(name in listed.stderr for name in (b"broken", b"quitter", b"usurper", b"first and second"))
    failed = run("crash", **path)
    assert (failed.returncode, b"from broken" in failed.stderr, b"Traceback" in failed.stderr) == (1, True, False)
