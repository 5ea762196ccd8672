"""The Pinecone store for Stillroom."""
