"""AI agents as participants: one that works alone, and an MCP server for an assistant."""
