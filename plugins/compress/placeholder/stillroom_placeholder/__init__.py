"""Shortens JSON, XML, tables and logs to their shape, telling values and errors."""
