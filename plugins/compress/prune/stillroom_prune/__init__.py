"""Shortens a text by dropping its filler."""
