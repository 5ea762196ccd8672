"""Extracts durable statements by their wording, in English and Chinese."""
