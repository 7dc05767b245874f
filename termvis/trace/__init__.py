"""Frame traces: recording a terminal, making frames from the recording, and viewing them."""
