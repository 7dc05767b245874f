"""A trace as one page, which needs no server and no network."""
