import json
import logging
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import yaml
from attrs import define
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from prometheus_client.parser import text_string_to_metric_families
from support.fakes import HashEmbedder
from support.serving import as_command, client, in_thread

from stillroom import Stillroom, hookimpl

DEPLOY = Path(__file__).parents[2] / "plugins/apps/server/deploy"
NOTE = "Zanzibar is the project's code name"


def use(api):
    api.remember(NOTE, path="/zanzibar")
    assert api.recalled("Zanzibar") == [NOTE]
    api.ask("tree/grep", pattern="Zanzibar")
    api.ask("memory/get", status=404, id="Zanzibar")
    api.ask("memory/store", {"entries": NOTE}, 422)
    api.get("/Zanzibar")
    for arguments in ({"text": NOTE}, {"text": [NOTE]}):
        call = {"name": "remember", "arguments": arguments}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
        assert api.post("/mcp", json=message, headers={"accept": "application/json, text/event-stream"}).is_success


def test_metrics_count_by_route_and_feed_every_panel(api):
    use(api)
    text = api.get("/metrics").text
    samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
    counts = {tuple(each.labels.values()): each.value for each in samples if each.name == "stillroom_requests_total"}
    assert counts["/v1/memory/store", "200"] == counts["/v1/memory/store", "422"] == counts["other", "404"] == 1
    assert counts["/mcp", "200"] == 2
    assert "zanzibar" not in text.lower()
    for panel in json.loads((DEPLOY / "grafana.json").read_text())["panels"]:
        used = set(re.findall(r"(?:stillroom|process)_\w+", panel["targets"][0]["expr"]))
        assert used
        assert used <= {each.name for each in samples}


def test_the_command_logs_and_exports_spans_with_no_text(tmp_path):
    received = []

    class Collector(BaseHTTPRequestHandler):
        def do_POST(self):
            received.append((self.path, self.rfile.read(int(self.headers["content-length"]))))
            self.send_response(200)
            self.end_headers()

    (tmp_path / "words.toml").write_text('[embedder]\nuse = "none"')
    with HTTPServer(("127.0.0.1", 0), Collector) as collector, (tmp_path / "log").open("w") as log:
        threading.Thread(target=collector.serve_forever, daemon=True).start()
        options = ["--config", tmp_path / "words.toml", "--otlp", f"http://127.0.0.1:{collector.server_port}"]
        with as_command(*options, log=log) as (url, _), client(url) as api:
            use(api)
        collector.shutdown()

    logged = (tmp_path / "log").read_text()
    assert "POST /v1/memory/recall 200" in logged
    assert {path for path, _ in received} == {"/v1/traces"}
    sent = b"".join(body for _, body in received)
    assert b"zanzibar" not in (logged.encode() + sent).lower()
    batches = ExportTraceServiceRequest.FromString(sent).resource_spans
    spans = [span for batch in batches for scope in batch.scope_spans for span in scope.spans]

    def stages(name):
        parent = next(span for span in spans if span.name == name)
        return [span.name for span in spans if span.parent_span_id == parent.span_id]

    assert stages("POST /v1/memory/recall") == ["rank", "versions", "select", "pack"]
    assert stages("POST /v1/memory/store") == ["prepare", "file"]


def test_failures_are_logged_without_their_messages(tmp_path, caplog, monkeypatch):
    @define(eq=False)
    class Broken(HashEmbedder):
        @hookimpl
        def embed(self, texts):
            raise RuntimeError(texts[0])

    monkeypatch.setattr(Stillroom, "history", lambda room, id: int(id))
    with caplog.at_level(logging.INFO, "stillroom"), in_thread(tmp_path, {"embedder": Broken()}) as url:
        assert "embedder" in client(url).ask("memory/store", {"entries": [{"text": NOTE}]}, 503)["error"]
        client(url).ask("memory/history", status=500, id=NOTE)
    assert "PluginError" in caplog.text
    assert "ValueError" in caplog.text
    assert "Zanzibar" not in caplog.text


def test_the_reference_is_served_from_here(api):
    assert yaml.safe_load(api.get("/openapi.yaml").text) == api.get("/openapi.json").json()
    assets = re.findall(r'(?:src|href)="([^"]+)"', api.get("/docs").text)
    assert len(assets) >= 2
    assert all(asset.startswith("/") and api.get(asset).status_code == 200 for asset in assets)
