import json
import sys

import pytest
from click.testing import CliRunner

from stillroom_cli.main import main
from stillroom_compare import setups


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cli():
    def run(*arguments, code=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    return run


@pytest.fixture
def figures(cli):
    """Run `compare`, and return its rows by metric and config."""

    def run(*arguments):
        rows = json.loads(cli("compare", "--json", *arguments).stdout)["figures"]
        return {(row["metric"], row["config"]): row for row in rows}

    return run


@pytest.fixture
def write(tmp_path):
    """Write text, or rows as JSON Lines."""

    def to(name, content):
        (file := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(content if isinstance(content, str) else "\n".join(map(json.dumps, content)), "utf-8")
        return file

    return to


@pytest.fixture
def install(tmp_path, monkeypatch, write):
    """Make a one-module distribution visible to this process, as an installer would."""
    (tmp_path / "site").mkdir()
    monkeypatch.syspath_prepend(tmp_path / "site")
    modules = []

    def distribution(name, stage, entry, source, target="Plugin"):
        modules.append(module := name.replace("-", "_"))
        write(f"site/{module}.py", source)
        write(f"site/{module}-1.dist-info/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n")
        write(f"site/{module}-1.dist-info/entry_points.txt", f"[stillroom.{stage}]\n{entry} = {module}:{target}\n")
        sys.modules.pop(module, None)
        setups.code_hash.cache_clear()
        # A new search path makes Python and Stillroom look again.
        monkeypatch.syspath_prepend(tmp_path / "site")

    yield distribution
    for module in modules:
        sys.modules.pop(module, None)


@pytest.fixture
def config(install, write):
    """Write a config whose embedder needs no model."""
    install("hashing", "embedder", "hash", "from support.fakes import HashEmbedder as Plugin")
    return lambda name, text="": write(f"{name}.toml", f'[embedder]\nuse = "hash"\n{text}')
