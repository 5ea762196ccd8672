"""The Chroma store for Stillroom."""
