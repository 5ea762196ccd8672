"""Find updates and contradictions by linguistic rules."""
