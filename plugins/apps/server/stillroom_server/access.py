"""Who may call the server: its keys, and the host names that it answers to."""

from collections.abc import Sequence
from hmac import compare_digest
from ipaddress import ip_address
from pathlib import Path
from typing import Literal

from attrs import frozen

from stillroom import ConfigError, arguments, config, option, options

ANY = "*"
SHORTEST_SECRET = 16
MAX_BODY = 8 * 2**20


@frozen(kw_only=True)
class Key:
    name: str = option("", "Stands for the key in logs.")
    secret: str = option("", "What the client sends as its bearer token.", secret=True)
    spaces: tuple[str, ...] = option((), 'The spaces that it opens, its default first; "*" is all of them.')
    access: Literal["read", "write"] = option("read", "A key that writes also reads.")
    max_sensitivity: int | str | None = option(None, "It sees and touches nothing above this.")
    collections: tuple[str, ...] = option((), 'The outside collections that /v1/retrieve may search; "*" is all.')

    def __attrs_post_init__(self) -> None:
        arguments.name(self.name, "A key's name")
        if len(self.secret) < SHORTEST_SECRET or not all("!" <= character <= "~" for character in self.secret):
            raise ValueError(f"the secret needs {SHORTEST_SECRET} or more ASCII characters, and no spaces.")
        if "${" in self.secret:
            raise ValueError("variables are not expanded in a secret. Write the secret itself.")
        if not self.spaces:
            raise ValueError('it names no space. Add spaces = ["NAME"].')
        for space in self.spaces:
            arguments.name(space, "A space")
        if self.max_sensitivity is not None:
            arguments.sensitivity(self.max_sensitivity, "max_sensitivity")

    def opens(self, space: str) -> bool:
        return ANY in self.spaces or space in self.spaces

    def searches(self, collection: str) -> bool:
        return ANY in self.collections or collection in self.collections


OWNER = Key(name="-", secret="-" * SHORTEST_SECRET, spaces=(ANY,), access="write", collections=(ANY,))
"""Stands for the caller on a server that has no keys. Its secret opens nothing."""


def read_keys(file: Path) -> list[Key]:
    """Read a TOML file of `[[key]]` tables."""
    tables = config.read(file)
    keys = tables.get("key")
    if set(tables) != {"key"} or not keys or not isinstance(keys, list) or not all(isinstance(k, dict) for k in keys):
        raise ConfigError(f"{file} must hold one or more [[key]] tables, and nothing else.")
    return [options.build(Key, table, f"key {number} in {file}") for number, table in enumerate(keys, 1)]


def is_loopback(host: str) -> bool:
    return host == "localhost" or (_is_address(host) and ip_address(host).is_loopback)


def _is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


@frozen(kw_only=True)
class Access:
    """The rules that every request must pass. Without keys, only loopback names are answered."""

    keys: Sequence[Key] = ()
    hosts: Sequence[str] = ()
    """The DNS names under which clients reach the server; "*" is any."""
    max_body: int = MAX_BODY

    def __attrs_post_init__(self) -> None:
        if self.hosts and not self.keys:
            raise ConfigError("A server that answers to other host names needs keys. Pass --keys FILE.")
        if len({key.secret for key in self.keys}) < len(self.keys):
            raise ConfigError("Two keys have the same secret. Give each its own.")

    def answers_to(self, host: str) -> bool:
        """A bare address is safe with keys, since only a name can be pointed at us by another site."""
        if is_loopback(host):
            return True
        return bool(self.keys) and (ANY in self.hosts or host in map(str.lower, self.hosts) or _is_address(host))

    def identify(self, authorization: str) -> Key | None:
        """Return the key that an Authorization header presents."""
        if not self.keys:
            return OWNER
        scheme, _, token = authorization.partition(" ")
        given = token.strip().encode()
        matches = [key for key in self.keys if compare_digest(key.secret.encode(), given)]
        return matches[0] if matches and scheme.lower() == "bearer" else None
