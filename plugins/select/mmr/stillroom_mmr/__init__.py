"""Chooses relevant, varied memories by maximal marginal relevance."""
