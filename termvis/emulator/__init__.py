"""Terminal emulation that agrees with tmux, for streams with no pane behind them."""
