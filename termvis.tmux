#!/bin/sh
exec "$(dirname "$0")/tmux/termvis.tmux"
