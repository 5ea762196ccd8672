"""`Stillroom`'s calls on sessions, decay and distillation."""

from stillroom.space import Space


class Lifecycle:
    _space: Space
