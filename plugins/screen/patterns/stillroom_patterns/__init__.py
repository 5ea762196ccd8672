"""Masks credentials, and labels personal data and internal addresses."""
