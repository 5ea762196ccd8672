from concurrent.futures import ThreadPoolExecutor

import pytest
from support.postgres import postgres_server
from support.serving import as_command, client


@pytest.mark.services
def test_two_instances_on_one_postgres_act_as_one(tmp_path):
    config = tmp_path / "shared.toml"
    with postgres_server() as database:
        config.write_text(f'[store]\nuse = "postgres"\nurl = "{database.url}"\ntimeout = 5')
        with (
            as_command("--quiet", "--config", config, "--folder", tmp_path / "a") as (first, _),
            as_command("--quiet", "--config", config, "--folder", tmp_path / "b") as (second, _),
            client(first) as a,
            client(second) as b,
        ):
            porto = a.remember("Teo lives in Porto", key="home")
            assert b.recalled("Where does Teo live?") == ["Teo lives in Porto"]
            ghent = b.remember("Teo lives in Ghent", key="home")
            assert a.recalled("Where does Teo live?") == ["Teo lives in Ghent"]
            b.ask("memory/forget", {"ids": [porto, ghent]})
            assert a.recalled("Where does Teo live?") == []

            a.ask("session/create", {"session_id": "shared", "max_tokens": 5000})

            def push(n):
                entry = {"role": "user", "content": f"Locker {n} is taken"}
                (a, b)[n % 2].ask("session/push", {"session_id": "shared", "entries": [entry]})

            with ThreadPoolExecutor(8) as pool:
                list(pool.map(push, range(40)))
            for api in (a, b):
                entries = api.ask("session/context", session_id="shared")["entries"]
                assert {entry["content"] for entry in entries} == {f"Locker {n} is taken" for n in range(40)}

            database.kill()
            assert a.get("/health").status_code == b.get("/v1/memory/stats").status_code == 503
            database.start()
    assert not [*tmp_path.glob("[ab]/*")]
