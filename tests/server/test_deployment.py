"""The deployment files, as far as they can be checked with no container engine."""

import json
import re
import tomllib
from pathlib import Path

import kubernetes_validate
import pytest
import yaml

from stillroom import Stillroom
from stillroom_server.access import read_keys
from stillroom_server.command import serve

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "plugins/apps/server/deploy"


def test_the_image_is_not_root_and_names_real_extras_and_options():
    dockerfile = (DEPLOY / "Dockerfile").read_text()
    _, _, final = dockerfile.split("\nFROM ")
    assert re.findall(r"^USER (.*)", final, re.M) == ["10001"]
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    assert set(re.search(r"EXTRAS=(\S+)", dockerfile)[1].split(",")) <= set(extras)
    verb, *options = json.loads(re.search(r"^CMD (.*)", final, re.M)[1])
    assert serve.make_context(verb, options).params["port"] == 8080


def test_compose_holds_a_valid_config_and_key(tmp_path):
    compose = yaml.safe_load((DEPLOY / "compose.yaml").read_text())
    build = compose["services"]["stillroom"]["build"]
    assert (DEPLOY / build["context"] / build["dockerfile"]).samefile(DEPLOY / "Dockerfile")
    Stillroom(tmp_path, config=tomllib.loads(compose["configs"]["config"]["content"])).close()
    (tmp_path / "keys.toml").write_text(re.sub(r"\$\{.*\}", "k" * 48, compose["configs"]["keys"]["content"]))
    assert [key.access for key in read_keys(tmp_path / "keys.toml")] == ["write"]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_the_manifest_fits_kubernetes_schemas(tmp_path, monkeypatch):
    resources = {each["kind"]: each for each in yaml.safe_load_all((DEPLOY / "kubernetes.yaml").read_text())}
    for resource in resources.values():
        kubernetes_validate.validate(resource, "1.33", strict=True)
    target = resources["HorizontalPodAutoscaler"]["spec"]["scaleTargetRef"]
    [container] = resources[target["kind"]]["spec"]["template"]["spec"]["containers"]
    verb, *options = container["args"]
    assert serve.make_context(verb, options).params["port"] == container["ports"][0]["containerPort"]
    monkeypatch.setenv("DATABASE_URL", "postgresql://127.0.0.1/unused")
    Stillroom(tmp_path, config=tomllib.loads(resources["ConfigMap"]["data"]["stillroom.toml"])).close()
