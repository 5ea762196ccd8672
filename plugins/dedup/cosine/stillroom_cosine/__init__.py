"""Merge texts whose vectors are close."""
