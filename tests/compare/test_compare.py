import csv
import json
import re
from math import log2
from pathlib import Path
from xml.etree import ElementTree

import duckdb
import numpy as np
import pytest
from support.fakes import HashEmbedder

from stillroom import Stillroom
from stillroom_compare import marking
from stillroom_compare.metrics import Protocol, metrics
from stillroom_compare.summary import resampled

PLAIN = '[ranker]\nuse = "vector"\n[conflict]\nuse = "none"\n[deduplicator]\nuse = "none"\n'
CASES = [
    {"id": "best", "text": "oolong tea"},
    {"id": "next", "text": "oolong tea leaves"},
    {"id": "far", "text": "bicycle chain"},
    {"query": "oolong tea", "evidence": ["next"], "stale": ["best"]},
    {"query": "bicycle", "evidence": ["far"]},
    {"query": "passport"},
    {"case": "pairs", "kind": "same", "first": "Skis are upstairs", "second": "Skis are upstairs"},
    {"case": "pairs", "kind": "different", "first": "Ann calls Bob", "second": "Bob calls Ann"},
    {
        "case": "pairs",
        "kind": "different",
        "first": "red van parks outside daily",
        "second": "red van parks outside nightly",
    },
    {
        "case": "pairs",
        "kind": "update",
        "first": "yearly rent costs euros nine",
        "second": "yearly rent costs euros ten",
    },
    {"case": "pairs", "kind": "update", "first": "Teo rents", "second": "He bought a flat"},
]


@pytest.fixture
def cases(write):
    return write("cases.jsonl", CASES)


def quality(found):
    return {key: row for key, row in found.items() if not key[0].endswith(("_ms", "_kb"))}


def test_each_metric_is_as_defined(cases, config, figures):
    textbook = '[deduplicator]\nuse = "cosine"\nthreshold = 0.05\n[conflict]\nuse = "band"\nlow = 0.05\nhigh = 0.4'
    found = figures(cases, config("plain", PLAIN), config("textbook", textbook), "-k", 1, "-k", 3)
    plain = {"right_first": 0.5, "recall@1": 0.5, "recall@3": 1, "ndcg@3": (1 / log2(3) + 1) / 2, "kept@500": 1}
    plain |= {"stale": 1, "noise": 1, "wrong_merges": 0, "right_merges": 0, "conflict_recall": 0}
    assert {name: found[name, "plain"]["mean"] for name in plain} == pytest.approx(plain)
    merging = {"wrong_merges": 0.25, "right_merges": 1, "conflict_precision": 0.5, "conflict_recall": 0.5}
    assert {name: found[name, "textbook"]["mean"] for name in merging} == merging
    assert found["wrong_merges", "textbook"]["difference"] == 0.25
    assert ("conflict_precision", "plain") not in found
    assert all(found[name, "plain"]["mean"] > 0 for name in ("write_ms", "recall_ms", "disk_kb", "tokens@500"))


def test_an_update_that_was_merged_away_is_not_found(write, config, figures):
    pair = {"kind": "update", "first": "Ann calls Bob", "second": "Bob calls Ann", "query": "Who calls Ann?"}
    found = figures(write("c.jsonl", [pair]), config("a", '[deduplicator]\nuse = "cosine"'))
    assert (found["recall@10", "a"]["mean"], found["stale", "a"]["mean"]) == (0, 1)


def test_intervals_match_theory_and_are_paired():
    marks = (np.random.default_rng(1).random(400) < 0.5).astype(float)
    first, second = resampled(np.array([marks, marks + 0.01]))
    assert first.std() == pytest.approx(marks.std() / 20, rel=0.1)
    assert second - first == pytest.approx(0.01)


def test_a_sweep_embeds_once_and_repeats_itself(cases, config, figures, monkeypatch):
    embedded = []
    monkeypatch.setattr(
        HashEmbedder, "_vector", lambda *given, real=HashEmbedder._vector: embedded.append(1) or real(*given)
    )
    base = config("base", "[ranker]\nwords = 2.0")
    figures(cases, base, "--vary", "ranker.use=vector")
    once = len(embedded)
    sweep = [cases, base, "--vary", "deduplicator.use=guarded,cosine", "--vary", "selector.diversity=0,0.5"]
    first = figures(*sweep, "--vary", "ranker.use=vector")
    assert len(embedded) == once > 0
    assert len({name for _, name in first}) == 4
    assert quality(first) == quality(figures(*sweep, "--vary", "ranker.use=vector", "--fresh"))


def test_it_resumes_and_records_every_result(cases, config, cli, figures, monkeypatch, write):
    base = config("base")
    with monkeypatch.context() as patch:
        patch.setattr(marking.Marker, "pair", lambda *given: (_ for _ in ()).throw(KeyboardInterrupt))
        cli("compare", cases, base, code=1)
    assert "Took 1 of 2" in cli("compare", cases, base).stderr
    resumed = figures(cases, base)
    assert quality(resumed) == quality(figures(cases, base, "--fresh"))
    assert "Took" not in cli("compare", write("cases.jsonl", CASES[:-1]), base).stderr
    with duckdb.connect("stillroom-compare.duckdb") as database:
        runs = database.sql("SELECT run, config, versions, data_hash FROM runs ORDER BY started").fetchall()
        mean = "SELECT avg(value) FROM marks WHERE metric = 'ndcg@10' AND run = ?"
        assert database.execute(mean, [runs[0][0]]).fetchone()[0] == pytest.approx(resumed["ndcg@10", "base"]["mean"])
    assert (len(runs), len({run[3] for run in runs})) == (3, 2)
    assert json.loads(runs[0][1])["ranker"] == [{"use": "hybrid"}]
    assert json.loads(runs[0][2])["hashing"] == "1"


def test_the_users_own_store_and_secrets_stay_out_of_it(cases, config, cli, tmp_path, install, monkeypatch):
    source = """
from attrs import define
from stillroom import option
from support.fakes import HashEmbedder
@define(eq=False)
class Plugin(HashEmbedder):
    api_key: str = option("", "The key.", secret=True)
"""
    install("keyed", "embedder", "keyed", source)
    own = config("own", f'[store]\nuse = "postgres"\nurl = "postgresql://u:hunter2@/db?host={tmp_path}"')
    own.write_text(own.read_text().replace('"hash"', '"keyed"\napi_key = "hunter2"'))
    monkeypatch.setenv("STILLROOM_CONFIG", str(own))
    result = cli("compare", cases, own, config("duck", '[store]\nuse = "duckdb"'), "--out", "r.html", "--out", "r.json")
    assert "own: running on a scratch sqlite store" in result.stderr
    assert not (tmp_path / "default-folder").exists()
    for name in ("r.html", "r.json", "stillroom-compare.duckdb"):
        assert b"hunter2" not in (tmp_path / name).read_bytes()


def test_a_shared_store_is_left_as_it_was(cases, config, cli, tmp_path, install):
    source = f"""
from pathlib import Path
from attrs import define
from stillroom_sqlite.store import Sqlite
@define(eq=False)
class Plugin(Sqlite):
    def open(self, folder):
        Sqlite.open(self, Path({str(tmp_path / "shared")!r}))
"""
    install("elsewhere", "store", "elsewhere", source)
    shared = config("shared", '[store]\nuse = "elsewhere"')
    with Stillroom(tmp_path / "unused", config=shared) as room:
        room.remember("My own oolong tea")
        cli("compare", cases, shared, "--remote-stores", "--out", "r.html")
        assert (room.spaces(), room.count()) == (["default"], 1)


def test_every_output_holds_the_figures_and_keeps_text_as_text(write, config, cli, tmp_path):
    markup = "<img src=x onerror=alert(1)>"
    cases = write(
        "cases.jsonl", [*CASES, {"id": "m", "text": markup}, {"query": f"{markup} oolong", "evidence": ["best"]}]
    )
    outs = [word for suffix in ("html", "md", "csv", "json", "svg") for word in ("--out", f"r.{suffix}")]
    table = cli("compare", cases, config("plain", PLAIN), config("=1+1|<b>"), *outs, "--budget", 30).stdout
    rows = json.loads((tmp_path / "r.json").read_text())["figures"]
    with (tmp_path / "r.csv").open() as file:
        listed = list(csv.DictReader(file))
    assert [float(row["mean"]) for row in listed] == [row["mean"] for row in rows]
    assert listed[1]["config"] == "'=1+1|<b>"
    markdown, html = (tmp_path / "r.md").read_text(), (tmp_path / "r.html").read_text()
    ndcg = next(f"{row['mean']:.3f}" for row in rows if row["metric"] == "ndcg@10")
    assert all(ndcg in text for text in (table, markdown, html))
    assert r"=1+1\|\<b\>" in markdown
    assert "&lt;img src=x" in html
    assert not re.search(r"<(img|script|link)|1\|<b>", html)
    assert html.count("<svg") == 2
    assert len(ElementTree.parse(tmp_path / "r.svg").findall(".//{*}polyline")) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--vary", "ranker=hybrid"], "STAGE.OPTION=A,B"),
        (["--vary", "ranker.use=hybrid,nope"], "ranker=nope: No ranker plugin named 'nope'"),
        (["--vary", "ranker.words=1,much"], "words"),
        (["--vary", "ranker.use=hybrid,hybrid"], "twice"),
        (["vectr"], "The presets are"),
        (["--out", "r.pdf"], "must end in"),
        (["--out", "nowhere/r.md"], "does not exist"),
        (["cases.json", "--out", "cases.json"], "would overwrite"),
    ],
)
def test_a_mistake_is_refused_before_any_run(cases, config, cli, write, arguments, message):
    write("cases.json", "[]")
    assert message in cli("compare", cases, config("base"), *arguments, code=2).stderr


def test_a_results_file_that_is_something_else_is_left_alone(cases, config, cli, write):
    notes = write("notes.txt", "Mine")
    assert "Cannot keep results" in cli("compare", cases, config("base"), "--results", notes, code=1).stderr
    assert notes.read_text() == "Mine"


def test_with_no_arguments_it_compares_the_presets_on_the_sample(cli, figures):
    found = figures()
    assert {name for _, name in found} == {"default", "distill", "viking", "vector"}
    assert found["stale", "vector"]["difference_low"] > 0
    assert found["wrong_merges", "distill"]["mean"] > found["wrong_merges", "default"]["mean"]
    assert "labelled by a model" in cli("compare").stdout
    assert all("not that product" in cli("preset", name).stdout for name in ("distill", "viking"))


def test_the_guides_cases_and_query_work(write, config, figures):
    guide = (Path(__file__).parents[2] / "docs/comparing.md").read_text()
    [cases], [query] = (re.findall(rf"```{language}\n(.*?)```", guide, re.S) for language in ("jsonl", "sql"))
    found = figures(write("mine.jsonl", cases), config("a"))
    assert {"recall@5", "stale", "noise", "wrong_merges"} <= {metric for metric, _ in found}
    with duckdb.connect("stillroom-compare.duckdb") as database:
        assert database.sql(query).fetchall()
    assert all(metric.definition in guide for metric in metrics(Protocol()))
