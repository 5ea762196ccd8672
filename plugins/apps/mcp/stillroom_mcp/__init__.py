"""An MCP server for Stillroom."""
