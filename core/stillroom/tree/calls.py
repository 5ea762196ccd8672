"""`Stillroom`'s calls on paths and documents."""

from stillroom.space import Space


class Tree:
    _space: Space
