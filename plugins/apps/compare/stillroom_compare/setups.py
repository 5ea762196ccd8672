"""The configs under comparison: presets, files and sweeps, each made safe to run."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from typing import Any

import attrs
from attrs import evolve, frozen

from stillroom import ConfigError, config, discovery
from stillroom.config import Choice
from stillroom_compare import presets

Tables = dict[str, Any]

_NOT_COMPARED = ("cache", "observer")
_NEVER_EMBEDDED = ("postgres", "pinecone")


@frozen
class Setup:
    name: str
    tables: Tables
    """As written, with variables unexpanded."""

    def choices(self, *stages: str) -> Iterator[Choice]:
        """Yield the plugins in force for these stages, or for all, defaults included."""
        chains = config.load(self.tables, Path())
        return (choice for stage in stages or chains for choice in chains[stage])

    def changed(self, option: str, value: object) -> "Setup":
        """Set `stage.option`. Choosing another plugin drops the old one's options."""
        stage, _, key = option.partition(".")
        table = self.tables.get(stage, {})
        if key == "use":
            table = table if [choice.use for choice in self.choices(stage)] == [value] else {}
        if not isinstance(table, Mapping):
            raise ConfigError(f"[{stage}] is a chain in {self.name}, so {option} is unclear. Compare files instead.")
        return evolve(self, tables=self.tables | {stage: {**table, key: value}})

    def isolated(self, remote_stores: bool) -> "Setup":
        """Return it with nothing that could reach the user's own store, cache or observers."""
        tables = {stage: table for stage, table in self.tables.items() if stage not in _NOT_COMPARED}
        if "store" in tables and not remote_stores:
            store = tables["store"][0] if isinstance(tables["store"], list) else tables["store"]
            use = store.get("use") if isinstance(store, Mapping) else None
            tables["store"] = {} if use is None or use in _NEVER_EMBEDDED else {"use": use}
        return evolve(self, tables=tables)

    def fingerprint(self, *stages: str) -> str:
        """Return a hash of these stages' options and code, which changes as an author edits a plugin."""
        parts = [(c.use, c.options, code_hash(_plugin(c).entry.module)) for c in self.choices(*stages)]
        return sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()

    def versions(self) -> dict[str, str]:
        plugins = {plugin.distribution: plugin.version for plugin in map(_plugin, self.choices())}
        return {name: version(name) for name in ("stillroom-core", "stillroom-compare")} | plugins

    def described(self) -> dict[str, list[dict[str, Any]]]:
        """Return each stage's plugins with the options that were set, and no secret."""
        described: dict[str, list[dict[str, Any]]] = {}
        for choice in self.choices():
            secrets = {each.alias for each in declared_options(choice) if not each.repr}
            shown = {key: "(secret)" if key in secrets else value for key, value in choice.options.items()}
            described.setdefault(choice.stage, []).append({"use": choice.use, **shown})
        return described


def _plugin(choice: Choice) -> discovery.Plugin:
    return discovery.find(choice.stage, choice.use, choice.place)


def declared_options(choice: Choice) -> list["attrs.Attribute[Any]"]:
    plugin = _plugin(choice).load()
    return [each for each in attrs.fields(plugin) if each.init] if attrs.has(plugin) else []


@cache
def code_hash(module: str) -> str:
    """Hash the files of the package that holds this module."""
    spec = find_spec(module.partition(".")[0])
    folders = spec.submodule_search_locations if spec else None
    files = [file for folder in folders or () for file in sorted(Path(folder).rglob("*"))]
    files = files or [Path(spec.origin if spec and spec.origin else __file__)]
    return sha256(b"".join(f.read_bytes() for f in files if f.is_file() and f.suffix != ".pyc")).hexdigest()


def is_config(argument: str) -> bool:
    return argument in presets.NAMES or argument.lower().endswith(".toml")


def named(arguments: Sequence[str]) -> list[Setup]:
    """Read presets and config files. Each goes by its stem, or a stillroom.toml by its folder, if that is unique."""
    stems = [
        file.absolute().parent.name if file.name == config.FILE_NAME else file.stem for file in map(Path, arguments)
    ]
    return [
        Setup(stem if stems.count(stem) == 1 else each, config.read(presets.FILES.get(each) or Path(each).expanduser()))
        for each, stem in zip(arguments, stems, strict=True)
    ]


def swept(bases: Sequence[Setup], sweeps: Sequence[str]) -> list[Setup]:
    """Return each base under every combination of `stage.option=a,b,...`."""
    # A stage's plugin is chosen before its options are set.
    axes = sorted(map(_axis, sweeps), key=lambda axis: not axis[0].endswith(".use"))
    options = [option for option, _ in axes]
    if len(set(options)) < len(options):
        raise ConfigError("--vary names one option twice. List its values once, with commas.")
    setups = []
    for base, values in product(bases, product(*(values for _, values in axes))):
        setup, words = base, [base.name] if len(bases) > 1 or not axes else []
        for option, value in zip(options, values, strict=True):
            setup = setup.changed(option, value)
            words.append(f"{option.removesuffix('.use')}={value}")
        setups.append(evolve(setup, name=" ".join(words)))
    if len({setup.name for setup in setups}) < len(setups):
        raise ConfigError("The same config is given twice. Remove one.")
    return setups


def _axis(sweep: str) -> tuple[str, list[Any]]:
    option, _, values = sweep.partition("=")
    stage, _, key = option.partition(".")
    if stage not in config.DEFAULTS or not key or not values:
        stages = ", ".join(config.DEFAULTS)
        raise ConfigError(f"Write --vary as STAGE.OPTION=A,B, not {sweep!r}. The stages are: {stages}.")
    try:
        return option, json.loads(f"[{values}]")
    except json.JSONDecodeError:
        return option, [value.strip() for value in values.split(",")]
