"""The Milvus store for Stillroom."""
