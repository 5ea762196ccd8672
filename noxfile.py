"""`uv run nox` checks everything that needs no service. `uv run nox -l` lists the other sessions."""

import os
import shutil
import tempfile
import tomllib
from pathlib import Path

import nox

ROOT = Path(__file__).parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
PLUGINS = sorted(file.parent for file in ROOT.glob("plugins/*/*/pyproject.toml"))

nox.options.default_venv_backend = "uv"
nox.options.sessions = ["check"]
nox.options.reuse_venv = "yes"
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def install_workspace(session):
    """Install every package, editable, with everything that it needs but PyTorch."""
    extras = [f"--extra={name}" for name in PROJECT["project"]["optional-dependencies"] if name != "transformers"]
    environment = {"UV_PROJECT_ENVIRONMENT": session.virtualenv.location}
    session.run_install("uv", "sync", "--quiet", "--inexact", "--group=test", *extras, env=environment)
    session.install("--no-deps", "--editable", "plugins/models/transformers")


@nox.session
def check(session):
    """Run ruff, strict mypy and the tests."""
    install_workspace(session)
    session.run("ruff", "check")
    session.run("ruff", "format", "--check")
    session.run("mypy")
    session.run("pytest", "-q", "-n", "auto", *session.posargs)


@nox.session
def services(session):
    """Test against real servers and a browser. docs/architecture.md says which must be on PATH."""
    install_workspace(session)
    session.run("pytest", "-q", "-m", "services", *session.posargs)


@nox.session
def torch(session):
    """Test the transformers plugin. Arguments go to the installer, to name a build of PyTorch."""
    install_workspace(session)
    session.install("sentence-transformers", *session.posargs)
    session.run("pytest", "-q", "-m", "torch")


@nox.session
def bench(session):
    """Run a script of tests/benchmarks, named by the first argument. By default, time every verb."""
    install_workspace(session)
    name, *arguments = session.posargs or ["verbs"]
    session.run("python", "-m", f"benchmarks.{name}", *arguments, env={"PYTHONPATH": "tests"})


@nox.session
def docs(session):
    """Regenerate the table of plugins and options."""
    install_workspace(session)
    session.run("python", "docs/generate.py")


@nox.session(venv_backend="none")
def packages(session):
    """Install from wheels and from git, outside the checkout, and each plugin with only the core."""
    with tempfile.TemporaryDirectory() as name, session.chdir(name):
        scratch = Path(name)
        wheels = {}
        for package in [ROOT / "core", *PLUGINS]:
            session.run("uv", "build", "--quiet", "--wheel", package, "--out-dir", scratch / package.name)
            [wheels[package.name]] = (scratch / package.name).glob("*.whl")

        def environment(*options):
            shutil.rmtree(scratch / "venv", ignore_errors=True)
            session.run("uv", "venv", "--quiet", *options, scratch / "venv")
            return scratch / "venv" / "bin"

        def install(programs, *what):
            session.run("uv", "pip", "install", "--quiet", "--python", programs / "python", *what)

        def main_job(programs):
            shutil.rmtree(scratch / "memory", ignore_errors=True)
            command = programs / "stillroom", "--folder", scratch / "memory"
            session.run(*command, "remember", "I indent with tabs")
            session.run(*command, "remember", "I switched to spaces for indentation")
            reply = session.run(*command, "recall", "How should I indent this?", silent=True)
            if "spaces" not in reply or "tabs" in reply:
                session.error(f"The update did not win: {reply}")

        for plugin in PLUGINS:
            programs = environment()
            install(programs, wheels["core"])
            # It must load without PyTorch, which is gigabytes.
            install(programs, wheels[plugin.name], *["--no-deps"] * (plugin.name == "transformers"))
            session.run(programs / "python", "-c", _LOAD_ALL)

        programs = environment()
        install(programs, *(wheels[each.rpartition("/")[2]] for each in PROJECT["project"]["dependencies"]))
        main_job(programs)

        url = f"git+{ROOT.as_uri()}"
        programs = environment("--seed")
        session.run(programs / "pip", "install", "--quiet", url)
        main_job(programs)

        tools = {"UV_TOOL_DIR": str(scratch / "tools"), "UV_TOOL_BIN_DIR": str(scratch / "bin")}
        session.run("uv", "tool", "install", "--quiet", url, env=tools)
        main_job(scratch / "bin")


_LOAD_ALL = """
from stillroom import discovery
for plugin in discovery.installed():
    print(plugin, plugin.load())
"""
