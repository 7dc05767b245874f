"""Which of a profile's rules fits a screen. Time and history are the observer's business."""

from typing import NamedTuple

from termvis.data.text import excerpt
from termvis.hosts.profile import Profile, Region, Rule
from termvis.hosts.tables import compiled
from termvis.soul_bios.context import Mode, Sandbox, State
from termvis.sources.screen.regions import Regions


class Circumstances(NamedTuple):
    was: State
    still_for: float  # seconds since the transcript last kept changing
    shell_job: bool


class Reading(NamedTuple):
    rule: Rule
    matched: dict[Region, str]


def read(profile: Profile, regions: Regions, given: Circumstances) -> Reading | None:
    for rule in profile.rules:
        if (
            (not rule.was or given.was in rule.was)
            and (rule.active_within is None or given.still_for < rule.active_within)
            and (given.shell_job or not rule.shell_job)
            and (matched := _match_all(rule.match or {}, regions)) is not None
            and not any(_match_all({region: pattern}, regions) for region, pattern in (rule.unless or {}).items())
        ):
            return Reading(rule, matched)
    return None


def details(profile: Profile, regions: Regions) -> dict[str, str]:
    """The `command` and the `text` of a dialog, as far as they show."""
    found: dict[str, str] = {}
    for pattern in reversed(profile.details):
        if matches := list(compiled(pattern).finditer(regions["screen"])):
            found |= {key: excerpt(_unboxed(value)) for key, value in matches[-1].groupdict().items() if value}
    return found


def context(profile: Profile, regions: Regions) -> tuple[Mode | None, Sandbox | None]:
    fitting = [rule for rule in profile.context if _match_all(rule.match, regions) is not None]
    return (
        next((rule.mode for rule in fitting if rule.mode), None),
        next((rule.sandbox for rule in fitting if rule.sandbox), None),
    )


def above_dialog(regions: Regions, reading: Reading) -> str | None:
    """What still shows of the transcript."""
    dialog = reading.matched.get("dialog")
    return regions["dialog"].rpartition(dialog)[0].rstrip() + "\n" if dialog else None


def _unboxed(text: str) -> str:
    return "\n".join(line.strip(" │┃") for line in text.split("\n")).strip()


def _match_all(patterns: dict[Region, str], regions: Regions) -> dict[Region, str] | None:
    matched = {}
    for region, pattern in patterns.items():
        if region not in regions or not (found := compiled(pattern).search(regions[region])):
            return None
        matched[region] = found[0]
    return matched
