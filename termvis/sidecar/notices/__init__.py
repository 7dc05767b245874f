"""Calling the user to a host that they are not looking at."""
