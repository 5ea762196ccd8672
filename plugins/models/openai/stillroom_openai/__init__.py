"""Embeddings from OpenAI or any compatible server."""
