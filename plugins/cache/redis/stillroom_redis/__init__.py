"""A cache of embeddings that several machines share, in Redis."""
