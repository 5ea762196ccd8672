"""Stillroom's default store: one SQLite file that several processes share."""
