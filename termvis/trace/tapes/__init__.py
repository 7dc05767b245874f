"""Typing into a private terminal, from a tape or for an MCP client."""
