"""Shortens a text to the whole sentences that matter most."""
