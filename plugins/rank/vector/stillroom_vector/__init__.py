"""Ranks memories by cosine similarity alone."""
