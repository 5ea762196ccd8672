"""Decay along a forgetting curve that each use strengthens."""
