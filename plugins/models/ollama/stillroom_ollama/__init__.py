"""Embeddings, and optional summaries and fact extraction, from an Ollama server."""
