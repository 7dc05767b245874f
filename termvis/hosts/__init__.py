"""Reading a host: from its screen, its reports and its hooks, to a state and signals."""
