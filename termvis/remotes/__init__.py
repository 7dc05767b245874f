"""One list for the hosts of several tmux servers, on this machine and on others."""
