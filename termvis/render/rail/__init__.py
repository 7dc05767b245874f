"""The rail: its parts, their layout and their motion."""
