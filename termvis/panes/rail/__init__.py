"""A rail's pane: where it goes, opening it and closing it."""
