"""What programs and hosts can ask of termvis: written once, behind JSON-RPC, MCP and the event files."""
