"""What the user asked of a launch."""

from typing import NamedTuple

from termvis.config.values import Values


class Wishes(NamedTuple):
    rail: bool
    profile: str = ""
    name: str = ""  # what to call a host that has no profile; by default, its command
    flags: Values | None = None
