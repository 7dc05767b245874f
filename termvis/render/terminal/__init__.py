"""Cells, colours and themes, and writing them to a terminal."""
