"""The ways in: JSON-RPC, the raw socket for hooks, pipes and keys, and event files."""
