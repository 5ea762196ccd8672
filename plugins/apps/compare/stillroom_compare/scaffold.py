"""Writing a new plugin's package."""

import re
from importlib.metadata import version
from pathlib import Path
from string import Template

from stillroom import discovery
from stillroom.errors import InputError

TEMPLATES = Path(__file__).with_name("templates") / "plugin"
STAGES = ("store", "embedder", "deduplicator", "compressor", "decay", "conflict", "ranker", "selector")

_NAME = re.compile(r"[a-z][a-z0-9]*+(?:[-_][a-z0-9]++)*+")
_LONGEST_NAME = 40


def write(stage: str, name: str, parent: Path) -> Path:
    """Write the package into a new folder in `parent`, and return that folder."""
    if not _NAME.fullmatch(name) or len(name) > _LONGEST_NAME or name == "none":
        raise InputError(
            f"{name!r} cannot name a plugin. Use lower-case letters, digits and hyphens, such as my-{stage}."
        )
    words = re.split("[-_]", name)
    # With the stage in it, the name cannot be that of one of Stillroom's own packages.
    distribution = "-".join(["stillroom", stage, *words])
    if taken := [each for each in discovery.installed() if (each.stage, each.name) == (stage, name)]:
        raise InputError(f"There is already a {taken[0]}. Choose another name.")
    folder = parent / distribution
    if folder.exists():
        raise InputError(f"{folder} already exists. Remove it, or choose another name.")
    names = {
        "stage": stage,
        "name": name,
        "distribution": distribution,
        "module": distribution.replace("-", "_"),
        "Class": "".join(map(str.title, [*words, stage])),
        "Stage": stage.title(),
        "core": version("stillroom-core"),
    }
    files = {
        "pyproject.toml": "pyproject",
        "README.md": "readme",
        "stillroom.toml": "config",
        f"{names['module']}.py": stage,
        "test_contract.py": "test",
    }
    folder.mkdir(parents=True)
    for file, template in files.items():
        text = Template((TEMPLATES / f"{template}.txt").read_text("utf-8")).substitute(names)
        (folder / file).write_text(text, "utf-8")
    return folder
