"""Which frame each row of the soul belongs to. The soul learns of things a little after the screen shows them."""

import re
from collections import deque
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import inf

from termvis.data.screen import Screen
from termvis.data.wire import Json
from termvis.hosts.catalog import GENERIC
from termvis.hosts.profile import Profile, load_all
from termvis.hosts.recognise import recognise
from termvis.soul_bios.context import Flag, HostContext, State, Verdict
from termvis.soul_bios.standing import Standing, of_verdict
from termvis.sources.screen import matcher
from termvis.sources.screen.osc import OscReports
from termvis.sources.screen.regions import split

#: A signal waits for the next look at the screen. A state may have to settle after that.
_SIGNAL_LAG_MS, _STATE_LAG_MS = 700, 1300
_WORD = re.compile(r"[^\W_]+")
_STATES = frozenset(State)


@dataclass
class _Frame:
    index: int
    ts: float
    screen: Screen
    reports: str

    @cached_property
    def words(self) -> set[str]:
        return _words("\n".join(self.screen.lines))


class Causes:
    """Is shown the frames in order, and keeps only those that a row of the soul may still be about."""

    def __init__(self, soul: list[Json], command: str) -> None:
        self._waiting, self._placed = deque(soul), list[Json]()
        self._profile = _profile(command) if soul else None
        self._reports, self._recent = OscReports(), deque[_Frame]()
        self._state_began = 0  # at this frame

    def see(self, began: float, ts: float, screen: Screen, output: str) -> None:
        self._place(before=began)
        if not self._waiting:
            return
        self._reports.feed(output.encode())
        self._recent.append(_Frame(self._recent[-1].index + 1 if self._recent else 0, ts, screen, self._reports.text))
        while len(self._recent) > 1 and self._recent[1].ts <= self._waiting[0]["ts"] - _STATE_LAG_MS:
            self._recent.popleft()

    def placed(self, before: float) -> list[Json]:
        """The rows up to a time. Each gains `frame`, an index; `at`, its time on the timeline; and `standing`.

        One that `isCaused` belongs to its frame. Any other only tells of time passing while that frame showed.
        """
        self._place(before)
        for later, row in pairwise(reversed(self._placed)):  # a state that shows sooner takes what led to it along
            row |= {"frame": min(row["frame"], later["frame"]), "at": min(row["at"], later["at"])}
        return self._placed

    def _place(self, before: float) -> None:
        while self._recent and self._waiting and self._waiting[0]["ts"] < before:
            row, last = self._waiting.popleft(), self._placed[-1] if self._placed else {}
            is_new_state = row["state"] != last.get("state")
            is_caused = is_new_state or bool(row["signals"]) or row["verdict"] != last["verdict"]
            frame = is_new_state and self._first_in_state(row, last.get("state", State.STARTING))
            frame = frame or self._first_with_evidence(row, is_new_state, last["frame"] if last else 0)
            if is_new_state:
                self._state_began = frame.index
            at = frame.ts if is_caused and row["ts"] - frame.ts < _STATE_LAG_MS else row["ts"]
            standing = _standing(row)
            marks = {"standing": standing.name.lower(), "mark": standing.value}
            self._placed.append(row | marks | {"frame": frame.index, "at": at, "isCaused": is_caused})

    def _first_in_state(self, row: Json, was: str) -> _Frame | None:
        """The first of the latest frames that the host's profile reads as the row's state."""
        if not self._profile or was not in _STATES:
            return None
        # Rules that go by the passing of time are kept from fitting, as they would fit every frame.
        given = matcher.Circumstances(State(was), 0 if row["state"] == State.IDLE else inf, shell_job=False)
        first = None
        for frame in reversed(self._recent):
            reading = matcher.read(self._profile, split(frame.screen, frame.reports, self._profile), given)
            shows = reading.rule.state if reading else "hold"
            if frame.index < self._state_began or (first and shows not in (row["state"], "hold")):
                break
            first = frame if shows == row["state"] else first
            if frame.ts <= row["ts"] - _STATE_LAG_MS:
                break
        return first

    def _first_with_evidence(self, row: Json, is_new_state: bool, earliest: int) -> _Frame:
        """The frame that brought most words of the signals' payloads, or else the one on show at the row's time.

        Work, or a dialog, is taken to begin where most words changed, and rest where the last of them did.
        """
        is_rest = row["state"] in (State.IDLE, State.EXITED)
        payloads = [str(signal["payload"]) for signal in row["signals"]]
        evidence = set() if is_new_state and is_rest else _words(" ".join(payloads))
        best, cause = (0, 0), self._recent[-1]
        for old, frame in pairwise(self._recent):
            if frame.index < earliest or frame.ts <= row["ts"] - _SIGNAL_LAG_MS or not (evidence or is_new_state):
                continue
            changed = len(frame.words ^ old.words) if is_new_state else 0
            score = len(evidence & frame.words - old.words), min(1, changed) * frame.index if is_rest else changed
            if score > best:
                best, cause = score, frame
        return cause


def _profile(command: str) -> Profile | None:
    profiles = load_all()[0]
    name = command if command in list(profiles) else recognise(command.split() or [""], profiles.programs)
    return profiles[name] if name and name != GENERIC else None


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))


def _standing(row: Json) -> Standing:
    """A later release may have recorded a verdict or a flag that this one does not know."""
    verdict = Verdict(row["verdict"]) if row["verdict"] in list(Verdict) else None
    return of_verdict(HostContext(verdict=verdict, flags=tuple(flag for flag in Flag if flag in row["flags"])))
