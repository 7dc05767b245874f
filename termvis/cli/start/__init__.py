"""The commands that start a host."""
