"""Which of a profile's rules fits a screen. Time and history are the settler's business."""

import re
from typing import NamedTuple

from termvis.checks.shorten import command_excerpt
from termvis.data.text import excerpt
from termvis.hosts.profile import CueMeaning, Profile, Region, Rule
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
            return Reading(rule, {region: _shown(found, region in regions) for region, found in matched.items()})
    return None


def details(profile: Profile, regions: Regions) -> dict[str, str]:
    """The `command` and the `text` of a dialog, as far as they show."""
    found: dict[str, str] = {}
    for detail in reversed(profile.details):
        for first in (_match_all(detail.match, regions) or {}).values():
            *_, last = first.re.finditer(first.string)
            groups = {"text": detail.text} | last.groupdict()
            cuts = (("command", command_excerpt), ("text", excerpt))
            found |= {key: cut(_unboxed(groups[key])) for key, cut in cuts if groups.get(key)}
    return found


def context(profile: Profile, regions: Regions) -> tuple[Mode | None, Sandbox | None]:
    mode, sandbox = None, None
    for rule in profile.context:
        if ((rule.mode and not mode) or (rule.sandbox and not sandbox)) and _match_all(rule.match, regions) is not None:
            mode, sandbox = mode or rule.mode, sandbox or rule.sandbox
    return mode, sandbox


def cue(profile: Profile, regions: Regions, means: CueMeaning) -> re.Match[str] | None:
    """The first match of the first such cue that fits."""
    for rule in profile.cues:
        if rule.means == means and (matched := _match_all(rule.match, regions)):
            return next(iter(matched.values()))
    return None


def above_dialog(regions: Regions, reading: Reading) -> str | None:
    """What still shows of the transcript: all above the rule's first match in the dialog, or its first shape."""
    screen = regions["screen"]
    for region, text in reading.matched.items():
        if region == "dialog" and text:
            return screen.rpartition(text)[0].rstrip() + "\n"
        if shape := regions.shape(region):
            return "\n".join(screen.split("\n")[: shape.start]).rstrip() + "\n"
    return None


def _shown(found: re.Match[str], is_plain: bool) -> str:
    """What `explain` shows. A pattern for a shape is often one glyph, so there it is whole rows."""
    if is_plain:
        return found[0]
    text = found.string
    return text[text.rfind("\n", 0, found.start()) + 1 : text.find("\n", max(found.start(), found.end() - 1)) + 1]


def _unboxed(text: str) -> str:
    return "\n".join(line.strip(" │┃") for line in text.split("\n")).strip()


def _match_all(patterns: dict[Region, str], regions: Regions) -> dict[Region, re.Match[str]] | None:
    matched = {}
    for region, pattern in patterns.items():
        text = regions.text(region)
        if text is None or not (found := compiled(pattern).search(text)):
            return None
        matched[region] = found
    return matched
