"""The sidecar's reading of a recording, on a simulated clock."""

import re
from collections.abc import Iterable, Iterator

from termvis.emulator.cast import Cast
from termvis.hosts.catalog import GENERIC
from termvis.hosts.profile import Profiles
from termvis.hosts.recognise import recognise
from termvis.replay.stream import Change, Stream
from termvis.sources import hooks
from termvis.sources.observer import Observer

#: After the last output, so that the state can settle.
CODA_S = 3.0


def open_stream(cast: Cast, profiles: Profiles, host: str = "") -> Stream:
    profile = profiles[host or recognise(cast.command.split() or [""], profiles.programs) or GENERIC]
    return Stream(Observer(profile, profiles[GENERIC], profile.name, 0.0), cast.cols, cast.rows, 0.0)


def replay(stream: Stream, events: Iterable[tuple[float, str, object]]) -> Iterator[Change]:
    """Times count from the start of the recording. Besides asciicast's codes, "hook" carries a hook's payload."""
    at = 0.0
    for at, code, data in events:
        if code == "o":
            yield from stream.output(str(data).encode(errors="replace"), at)
        elif code == "r" and (size := re.fullmatch(r"([1-9]\d{0,2})x([1-9]\d{0,2})", str(data))):
            yield from stream.resize(int(size[1]), int(size[2]), at)
        elif code == "hook":
            yield from stream.hear(hooks.reports(stream.observer.screen.profile, data, at), at)
    yield from stream.advance(at + CODA_S)
