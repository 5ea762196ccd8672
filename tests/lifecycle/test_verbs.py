import json

import pytest
from click.testing import CliRunner

from stillroom_cli.main import main


@pytest.fixture
def run(tmp_path):
    (tmp_path / "stillroom.toml").write_text('[embedder]\nuse = "none"\n')

    def invoke(*words, input=None, code=0):
        result = CliRunner().invoke(main, ["--folder", str(tmp_path), *words], input=input)
        assert result.exit_code == code, result.output
        return result.stdout

    return invoke


def test_from_a_session_to_a_briefing(run):
    assert "1 accepted" in run("session", "push", "chat", "user", "I prefer tabs.", "--budget", "300")
    run("session", "push", "chat", "assistant", "--tool-call", '{"id": "a", "name": "format"}')
    run("session", "push", "chat", "--jsonl", "-", input='{"role": "tool", "text": "done", "tool_call_id": "a"}\n')
    assert run("session", "context", "chat") == "user: I prefer tabs.\nassistant: format({})\ntool: done\n"
    assert len(json.loads(run("session", "context", "chat", "--format", "anthropic"))["messages"]) == 3
    case = ["--situation", "Formatting", "--approach", "asking first", "--outcome", "accepted"]
    result = json.loads(run("session", "commit", "chat", "--json", *case))
    assert (len(result["stored"]), result["case"]["path"]) == (1, "/agent/cases")
    assert "I prefer tabs." in run("brief")
    assert json.loads(run("levels", "--json")) == {"full": 5}
    assert "of 300 tokens" in run("session", "list")
    run("session", "delete", "chat")
    run("session", "context", "chat", code=3)


@pytest.mark.parametrize(
    "given",
    ["Tea\n\nTea\r\n\r\n[1] Bins\n", '["Tea", "Tea", {"text": "[1] Bins"}]', '{"text": "Tea"}\n"Tea"\n"[1] Bins"\n'],
)
def test_distill_reads_standard_input(run, given):
    assert run("distill", "--stats", input=given) == "Tea\n\n[1] Bins\n"


def test_bad_input_is_named(run):
    run("distill", input='["Tea"', code=2)
    run("session", "push", "chat", code=2)
