"""The one model of a host's work, merged from the sources' Reports."""
