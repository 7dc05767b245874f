"""Starting a host so that it cannot tell that termvis did."""
