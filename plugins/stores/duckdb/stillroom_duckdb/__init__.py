"""The DuckDB store for Stillroom."""
