import json

from click.testing import CliRunner

from stillroom_cli.main import main


def test_the_operating_verbs(tmp_path):
    def run(*arguments, folder="memory", config="lexical.toml"):
        options = ["--folder", str(tmp_path / folder), "--config", str(tmp_path / config), "--json"]
        result = CliRunner().invoke(main, [*map(str, arguments), *options])
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    (tmp_path / "lexical.toml").write_text('[embedder]\nuse = "none"')
    (tmp_path / "default.toml").write_text("")
    (tmp_path / "duckdb.toml").write_text('[store]\nuse = "duckdb"')
    id = run("remember", "My daughter is allergic to penicillin")["id"]
    assert run("spaces") == ["default"]
    assert run("maintain")["levels"]["full"] == 1
    assert run("reindex", config="default.toml") == {"records": 1}
    assert run("migrate", "--to", tmp_path / "duckdb.toml")["spaces"] == 1
    run("backup", tmp_path / "copy", config="duckdb.toml")
    for place in ({"config": "duckdb.toml"}, {"config": "default.toml", "folder": "copy"}):
        assert [hit["id"] for hit in run("recall", "which antibiotic must we avoid?", **place)["hits"]] == [id]
