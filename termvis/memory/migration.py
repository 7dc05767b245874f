"""A record of format version 1, as version 2 keeps it: redacted by today's rules, and with less of each command."""

import re
from dataclasses import replace

from termvis.checks.run import from_payload
from termvis.data.text import REDACTED, excerpt
from termvis.memory.database import Entry
from termvis.memory.happenings import failure_of, story
from termvis.memory.records import TEXT_LIMIT, Record
from termvis.memory.reduction import Reducer

_ABOUT_A_COMMAND = r"(The user denied: |Approval was asked for a risky command \([a-z ]*\): )(.*)"
#: Version 1 could take `SecretStr(`, `b` or a scheme's name for the secret, and keep what came after it.
_LEFT_OVER = r"""(?i)(?<=authorization: )\[redacted\] [^\s'"]+|\[redacted\](?:\\?(['"]).*?(?:\1|$))+"""


def upgraded(entry: Entry, reducer: Reducer) -> Entry:
    """A vector goes with the text that it was made from."""
    record, vectors = entry
    newer = replace(_reduced(record, reducer), tags=tuple(excerpt(tag, 32) for tag in record.tags))
    return newer, vectors if newer.text == record.text else {}


def _reduced(record: Record, reducer: Reducer) -> Record:
    if old := record.failure:
        run = from_payload({"command": old.command, "runner": old.runner, "text": _mended(old.culprit)}, ok=False)
        new = failure_of(replace(run, runner=old.runner), reducer)
        failure = replace(
            new, times=old.times, failing=old.failing, passed=old.passed, changed=excerpt(old.changed, 1000)
        )
        return replace(record, failure=failure, text=story(failure))
    if record.source_signal_id and (found := re.fullmatch(_ABOUT_A_COMMAND, record.text)):
        return replace(record, text=found[1] + reducer.command(found[2]))
    return replace(record, text=excerpt(reducer.text(_mended(record.text)), TEXT_LIMIT))


def _mended(text: str) -> str:
    return re.sub(_LEFT_OVER, REDACTED, text)
