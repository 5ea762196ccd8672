import subprocess
import sys
from typing import Literal

import pytest
from attrs import field, frozen

from stillroom import ConfigError, PluginError, Stillroom, hookimpl, option
from stillroom.options import build


@frozen
class Sample:
    flag: bool = option(False, "A flag.")
    size: int = option(1, "A size.")
    share: "float | None" = option(None, "A share.")
    words: tuple[str, ...] = option((), "Some words.")
    mode: Literal["a", "b"] = option("a", "A mode.")
    _client: "NotImportedAtRunTime" = field(init=False, default=None)  # noqa: F821
    token: str = option("", "A secret.", secret=True)


@pytest.mark.parametrize(
    "options",
    [{"flag": "false"}, {"size": 2.9}, {"size": True}, {"share": "1"}, {"words": "abc"}, {"words": [1]}, {"mode": "c"}],
)
def test_a_value_of_the_wrong_type_is_refused(options):
    with pytest.raises(ConfigError, match=f"'{next(iter(options))}' of here"):
        build(Sample, options, "here")


def test_good_values_pass_and_secrets_stay_out_of_errors():
    assert build(Sample, {"share": 1, "words": ["a"]}, "here") == Sample(share=1.0, words=("a",))
    with pytest.raises(ConfigError) as caught:
        build(Sample, {"token": 8675309}, "here")
    assert "8675309" not in str(caught.value)


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("[stores]", r"Unknown table \[stores\].*stillroom.toml.*store, embedder"),
        ('[ranker]\nuse = "best"', "No ranker plugin named 'best'.*hybrid"),
        ("[store]\ntimeot = 3", "Unknown option 'timeot'.*timeout"),
        ("[store]\ntimeout = -3", "timeout"),
        ('[store]\nuse = "none"', "cannot be turned off"),
        ("[[store]]\n[[store]]", "cannot be a chain"),
        ('store = "sqlite"', "must be a table"),
        ('[store]\nuse = "${NO_SUCH_VARIABLE}"', "NO_SUCH_VARIABLE"),
        ("[store", "not valid TOML"),
    ],
)
def test_a_bad_config_names_the_place_and_the_choices(tmp_path, toml, message):
    (tmp_path / "stillroom.toml").write_text(toml)
    with pytest.raises(ConfigError, match=message):
        Stillroom(tmp_path)


def test_a_config_saved_on_windows_with_a_variable_and_a_chain(tmp_path, monkeypatch):
    monkeypatch.setenv("OFF", "none")
    toml = '[embedder]\nuse = "${OFF}"\n[[deduplicator]]\nuse = "cosine"\n[[deduplicator]]\nuse = "guarded"\n'
    (tmp_path / "stillroom.toml").write_text(toml, "utf-8-sig", newline="\r\n")
    with Stillroom(tmp_path) as room:
        assert [r.outcome for r in room.remember_many([{"text": "a note"}] * 2)] == ["stored", "duplicate"]
        assert room.stats().embedder is None


def test_the_working_directory_cannot_redirect_the_memory(tmp_path, monkeypatch):
    (tmp_path / "stillroom.toml").write_text("[broken")
    monkeypatch.chdir(tmp_path)
    with Stillroom() as room:
        assert room.count() == 0


def test_only_configured_plugins_are_imported(tmp_path):
    code = (
        "import sys; from stillroom import Stillroom, discovery; assert discovery.installed(); "
        "assert not [m for m in sys.modules if m.startswith('stillroom_')]; "
        "Stillroom(sys.argv[1], config={'embedder': {'use': 'none'}}).remember('x'); print(*sys.modules)"
    )
    modules = subprocess.run([sys.executable, "-c", code, tmp_path], capture_output=True, text=True, check=True).stdout
    assert "stillroom_sqlite" in modules
    assert not {"stillroom_onnx", "onnxruntime", "stillroom_cosine", "stillroom_qdrant"} & set(modules.split())


def test_a_misspelt_hook_or_a_wrong_answer_names_the_plugin(tmp_path):
    class Misspelt:
        @hookimpl
        def deduplicate(self, pairs):
            return []

        @hookimpl
        def raech(self, records):
            return []

    with pytest.raises(PluginError, match=r"Misspelt.*raech"):
        Stillroom(tmp_path, config={"deduplicator": Misspelt()})
    del Misspelt.raech
    room = Stillroom(tmp_path, config={"deduplicator": Misspelt(), "embedder": {"use": "none"}})
    with room, pytest.raises(PluginError, match=r"Misspelt.*0 answers for 1"):
        room.remember_many([{"text": "twice"}] * 2)
