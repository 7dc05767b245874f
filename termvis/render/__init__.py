"""Renderers of a View: the rail, for the eye, and the reader, in plain sentences."""
