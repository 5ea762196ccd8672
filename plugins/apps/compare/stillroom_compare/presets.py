"""The configs that come with the package."""

from pathlib import Path

NAMES = ("default", "distill", "viking", "vector")
FILES = {name: Path(__file__).with_name("configs") / f"{name}.toml" for name in NAMES}
