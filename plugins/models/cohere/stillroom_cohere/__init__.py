"""Embeddings and reranking from Cohere."""
