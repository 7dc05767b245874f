"""The logs that the hosts write for themselves, as a source. docs/host-logs.md says what is read."""
