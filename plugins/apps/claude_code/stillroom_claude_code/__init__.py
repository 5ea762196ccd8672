"""Hooks that give Claude Code a memory for each project."""
