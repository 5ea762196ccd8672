"""Everything on sessions, decay and distillation."""
