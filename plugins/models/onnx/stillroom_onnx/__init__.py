"""Local embeddings from an ONNX model, all-MiniLM-L6-v2 by default."""
