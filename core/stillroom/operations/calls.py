"""`Stillroom`'s calls on a store as a whole."""

from stillroom.space import Space


class Operations:
    _space: Space
