"""Configuration: its keys, its files and their precedence, and editing them."""
