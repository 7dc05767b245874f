"""The commands for keeping up with hosts."""
