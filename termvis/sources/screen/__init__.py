"""The screen and the host's OSC reports: what state it is in, and what is new in its transcript."""
