"""Following the panes of a tmux server, and publishing what their hosts do."""
