#!/bin/sh
# The tmux plugin, for TPM. It works in the background, so that tmux starts at once.
termvis=$(command -v termvis) || termvis="$(dirname "$0")/../scripts/termvis"
("$termvis" plugin load || tmux display-message "termvis: the plugin did not load; run 'termvis plugin load' to see why") \
    </dev/null >/dev/null 2>&1 &
