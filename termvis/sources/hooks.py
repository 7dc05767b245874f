"""The host's hooks as a source. They add detail, and never decide the state."""

import json
import logging
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from termvis.data import untrusted
from termvis.errors import TermvisError
from termvis.hosts.profile import Profile
from termvis.hosts.tables import compiled
from termvis.session.report import Command, Following, Hint, News, Report, Source
from termvis.sources.screen.transcript import Entry
from termvis.sources.source import LiveSource, Subject

HOOK = Source("hook", rank=2, is_exact=True)
#: Of a long output, this much of each end is read. Summaries and exit codes stand there.
_ENDS = 32_000

log = logging.getLogger(__name__)


class HookSource(LiveSource):
    reads_this_machine = False
    name = "a hook's payload"
    _profile: Profile | None = None
    _heard = _dropped = 0

    def follow(self, subject: Subject) -> None:
        self._profile = subject.profile

    def receive(self, host: str, payload: bytes, is_from_pane: Callable[[], bool]) -> None:
        if self._profile is None or host not in (self._profile.name, self._profile.frame_host):
            return
        if not is_from_pane():
            self._dropped += 1
            return
        try:
            parsed = untrusted.parse_json(payload, f"a hook payload from {host}")
        except TermvisError as error:
            log.warning("%s", error)
            return
        self._heard += 1
        self._deliver(reports(self._profile, parsed, self._clock()))

    def notes(self) -> list[str]:
        return [f"Hooks: {self._heard} heard, {self._dropped} dropped as not from this pane."]


def reports(profile: Profile, payload: object, at: float) -> list[Report]:
    """By the first rule that fits."""
    for rule in profile.hooks:
        if all(compiled(pattern).search(_field(payload, path)) for path, pattern in rule.match.items()):
            parts: dict[str, str] = {name: _fields(payload, paths) for name, paths in (rule.fields or {}).items()}
            stated = compiled(rule.exit_pattern).search(parts.get("output", "")) if rule.exit_pattern else None
            if stated and stated.lastindex:
                parts["exit"] = stated[1] or ""
            news = Entry.of(rule.kind, rule.status, parts).news()
            if isinstance(news, Command):
                news = replace(news, folder=parts.get("folder", ""))
            more: list[News] = [Following(True, catches_up=False)]
            more += [Hint(parts["session"], parts.get("log", ""))] if parts.get("session") else []
            return [Report(HOOK, at, news, parts.get("id", "")), *(Report(HOOK, at, one) for one in more)]
    return []


def _fields(payload: object, paths: str) -> str:
    return "\n".join(_field(payload, path) for path in paths.split())


def _field(payload: Any, path: str) -> str:
    for key in path.split("."):
        payload = payload.get(key) if isinstance(payload, dict) else None
    text = "" if payload is None else payload if isinstance(payload, str) else json.dumps(payload)
    return text if len(text) <= 2 * _ENDS else f"{text[:_ENDS]}\n{text[-_ENDS:]}"
