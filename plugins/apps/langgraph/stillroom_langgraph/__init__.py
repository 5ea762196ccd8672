"""A LangGraph store, and a LangChain retriever and compressor."""
