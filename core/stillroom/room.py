"""The `Stillroom` class: one memory folder or store, seen through one space."""

import os
from collections.abc import Callable
from copy import copy
from datetime import datetime
from pathlib import Path
from typing import Self

from attrs import evolve

from stillroom import arguments, folders
from stillroom import config as configs
from stillroom.arguments import Grade
from stillroom.lifecycle.calls import Lifecycle
from stillroom.lifecycle.decay import save_on_close
from stillroom.memories import Memories
from stillroom.operations.calls import Operations
from stillroom.space import Space
from stillroom.stages import Stages
from stillroom.text import count_tokens
from stillroom.tree.calls import Tree
from stillroom.values import TokenCounter


class Stillroom(Memories, Tree, Lifecycle, Operations):
    """A memory for an agent. Safe to share between threads.

    `config` is a TOML file's path or a mapping of its tables; by default it is `stillroom.toml` in the
    folder, if there is one. The store and the model are opened when first needed.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str] | None = None,
        *,
        config: configs.Source = None,
        space: str = "default",
        clock: Callable[[], datetime] = datetime.now,
        count_tokens: TokenCounter = count_tokens,
    ) -> None:
        located = folders.locate(folder)
        stages = Stages(configs.load(config, located), located)
        self._space = Space(arguments.name(space, "The space"), stages, clock, count_tokens)
        self._owns_plugins = True

    @property
    def folder(self) -> Path:
        return self._space.stages.folder

    @property
    def space(self) -> str:
        return self._space.name

    def within(self, space: str | None = None, *, max_sensitivity: Grade | None = None) -> Self:
        """Return a handle on another space, or one that sees nothing above a sensitivity, or both.

        It is cheap, shares this one's store and model, and lasts until this one is closed. It cannot lift
        a ceiling.
        """
        ceiling = self._space.ceiling
        if max_sensitivity is not None:
            asked = arguments.sensitivity(max_sensitivity, "max_sensitivity")
            ceiling = asked if ceiling is None else min(asked, ceiling)
        name = self.space if space is None else arguments.name(space, "The space")
        other = copy(self)
        other._space, other._owns_plugins = evolve(self._space, name=name, ceiling=ceiling), False
        return other

    def close(self) -> None:
        if self._owns_plugins:
            save_on_close(self._space)
            self._space.stages.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
