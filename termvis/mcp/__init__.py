"""The MCP server, by which a host reaches the soul of its own pane."""
