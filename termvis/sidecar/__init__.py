"""The one process for each tmux server that watches its hosts and holds their souls, and the way to reach it."""
