"""The avatar: its characters, and rendering them once into a cache."""
