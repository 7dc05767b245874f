"""A living companion for AI command-line tools, in the tmux pane beside them."""

__version__ = "0.1.0"
