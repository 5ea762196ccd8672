import subprocess
import sys
from pathlib import Path

import pytest

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


@pytest.mark.services
@pytest.mark.timeout(900)
def test_no_generated_request_gives_a_server_error(api, tmp_path):
    api.remember("I indent with tabs", path="/user/preferences")
    command = [Path(sys.executable).with_name("schemathesis"), "run", str(api.base_url.join("/openapi.json"))]
    options = ["--checks", CHECKS, "--max-examples", "30", "--seed", "7", "--phases", "examples,coverage,fuzzing"]
    result = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-8000:]
