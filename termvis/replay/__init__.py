"""A host with no pane behind it: a recording, or a command in a pipeline."""
