#!/bin/sh
# The tmux plugin. TPM runs it, or a line in tmux.conf does. It works in the background, so that tmux starts at once.
checkout="$(dirname "$0")/../scripts/termvis"
if [ -n "$1" ]; then
    set -- "$1" -P -m termvis # the Python that termvis is installed in
elif command -v termvis >/dev/null; then
    set -- termvis
else
    set -- "$checkout"
fi
("$@" plugin load || tmux display-message "termvis: the plugin did not load; run 'termvis plugin load' to see why") \
    </dev/null >/dev/null 2>&1 &
