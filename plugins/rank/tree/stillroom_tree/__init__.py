"""Ranks by descending the tree of directories."""
