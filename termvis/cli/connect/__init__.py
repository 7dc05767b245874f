"""The commands that connect hosts and programs."""
