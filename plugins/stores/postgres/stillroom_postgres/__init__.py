"""The PostgreSQL and pgvector store for Stillroom."""
