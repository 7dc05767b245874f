"""All that talks to tmux."""
