"""Ranks memories by meaning, words, speaker, dates and neighbouring turns."""
