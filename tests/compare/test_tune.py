import json
import tomllib

from stillroom_compare.loading import load
from stillroom_compare.tuning import split


def lookalikes(count):
    """Pairs that share four words of five, which a loose threshold merges."""
    texts = [" ".join(f"w{n}x{word}" for word in range(4)) for n in range(count)]
    return [
        {"kind": "different", "first": f"{text} red{n}", "second": f"{text} blue{n}"} for n, text in enumerate(texts)
    ]


def test_it_fits_a_threshold_and_writes_a_config_that_works(write, config, cli, figures, tmp_path):
    cases = write("cases.jsonl", lookalikes(30))
    store = '[store]\nuse = "postgres"\nurl = "${UNSET_KEY}"\n'
    loose = config("loose", f'{store}[deduplicator]\nuse = "cosine"\nthreshold = 0.4')
    report = json.loads(cli("tune", cases, loose, "--fit", "deduplicator", "--json").stdout)
    before, after = (row for row in report["figures"] if row["metric"] == "wrong_merges")
    assert (before["n"], before["mean"], after["mean"]) == (9, 1, 0)
    assert report["verdict"] == "The gain holds on the held-out part."
    tuned = tomllib.loads((tmp_path / "tuned.toml").read_text())
    assert tuned["deduplicator"]["threshold"] == report["changes"][0]["after"] < 0.2
    assert tuned["store"]["url"] == "${UNSET_KEY}"
    assert figures(cases, "tuned.toml")["wrong_merges", "tuned"]["mean"] == 0
    assert "already exists" in cli("tune", cases, loose, code=2).stderr


def test_it_never_buys_a_gain_with_wrong_merges(write, config, cli):
    tight = config("tight", '[deduplicator]\nuse = "cosine"\nthreshold = 0.2')
    for wrong, changes in ((0, True), (20, False)):
        rows = [row | {"kind": "different" if n < wrong else "same"} for n, row in enumerate(lookalikes(60))]
        options = ["--fit", "deduplicator", "--goal", "right_merges", "--out", f"{wrong}.toml", "--json"]
        assert bool(json.loads(cli("tune", write("c.jsonl", rows), tight, *options).stdout)["changes"]) == changes


def test_it_fits_a_ranker_weight(write, config, cli):
    rows = [{"id": n, "text": f"topic{n} notes"} for n in range(12)]
    rows += [{"query": f"topic{n}", "evidence": [n]} for n in range(12)]
    strict = config("strict", "[ranker]\nfloor = 24.0")
    report = json.loads(cli("tune", write("c.jsonl", rows), strict, "--fit", "ranker.floor", "--json").stdout)
    assert [row["mean"] for row in report["figures"] if row["metric"] == "right_first"] == [0, 1]


def test_it_changes_nothing_without_a_clear_gain(write, config, cli, tmp_path):
    cases, base = write("cases.jsonl", lookalikes(12)), config("base")
    assert "No change" in cli("tune", cases, base, "--fit", "selector").stdout
    assert tomllib.loads((tmp_path / "tuned.toml").read_text()) == tomllib.loads(base.read_text())
    for option, value, message in (
        ("--fit", "ranker.x", "ranker.words"),
        ("--goal", "x", "ndcg"),
        ("--goal", "stale", "no mark"),
    ):
        assert message in cli("tune", cases, base, "--out", "other.toml", option, value, code=2).stderr


def test_the_held_out_part_shares_nothing_with_the_fitted(write):
    def items(data):
        return {(case.name, each.id) for case in data.cases for each in (*case.questions, *case.pairs)}

    data = load([])
    fitted, held = map(items, split(data, 0.3))
    assert (fitted | held, fitted & held) == (items(data), set())
    many = load([write("c.jsonl", [row | {"case": f"c{n % 10}"} for n, row in enumerate(lookalikes(30))])])
    assert [len(part.cases) for part in split(many, 0.3)] == [7, 3]
