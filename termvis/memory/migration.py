"""A record of format version 1, as version 2 keeps it."""

from termvis.memory.database import Entry


def upgraded(entry: Entry) -> Entry:
    return entry
