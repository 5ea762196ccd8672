"""Everything on sessions, decay and distillation."""

from stillroom.lifecycle.decay import levels, upkeep

__all__ = ["levels", "upkeep"]
