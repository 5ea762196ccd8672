"""The Qdrant store for Stillroom."""
