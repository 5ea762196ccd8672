"""What a tool is: a function, the words that teach a model to use it, and a schema for its arguments."""

from collections.abc import Callable, Mapping
from typing import Any, Literal

from attrs import frozen
from mcp import types

from stillroom.errors import InputError

Effect = Literal["reads", "adds", "erases"]
Schema = dict[str, Any]

_MESSAGE = 300


@frozen
class Tool:
    run: Callable[..., str]
    """Takes a `Stillroom` and the arguments, and returns the reply."""
    effect: Effect
    description: str
    required: Mapping[str, Schema]
    optional: Mapping[str, Schema]

    @property
    def name(self) -> str:
        return self.run.__name__

    @property
    def schema(self) -> Schema:
        required = {"required": list(self.required)} if self.required else {}
        return {"type": "object", "properties": {**self.required, **self.optional}, **required}

    def listing(self) -> types.Tool:
        reads = self.effect == "reads"
        hints = types.ToolAnnotations(
            read_only_hint=reads, destructive_hint=self.effect == "erases", open_world_hint=False
        )
        return types.Tool(name=self.name, description=self.description, input_schema=self.schema, annotations=hints)

    def check(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """Return the arguments that were given. An unknown one is refused, or a misspelt filter would be ignored."""
        from jsonschema import Draft202012Validator  # type: ignore[import-untyped]

        known = self.schema["properties"]
        if unknown := [name for name in arguments if name not in known]:
            raise InputError(f"Unknown argument {unknown[0][:40]!r}. {self.name} takes: {', '.join(known) or 'none'}.")
        given = {name: value for name, value in arguments.items() if value is not None}
        if error := next(Draft202012Validator(self.schema).iter_errors(given), None):
            place = ".".join(map(str, error.path)) or self.name
            raise InputError(f"Bad argument for {place}: {error.message[-_MESSAGE:]}.")
        return given
