"""A sentence-transformers embedder, a cross-encoder ranker and an NLI conflict resolver."""
