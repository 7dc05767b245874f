"""The commands for setting termvis up."""
