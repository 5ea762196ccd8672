"""Merge restatements, and nothing that differs in content."""
