"""The commands for looking closer."""
