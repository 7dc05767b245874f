"""Whether a host's latest log still fits its profile."""

import os
from math import inf

from termvis.hosts.log_rules import LogFormat
from termvis.session.report import Command, Context, Prompt, Reply
from termvis.sources.logs.conversation import LOOK_BACK
from termvis.sources.logs.reader import Reader
from termvis.sources.logs.store import store_of

_LOGS_TRIED = 5
#: A log with fewer records than this may have had no turn.
_ENOUGH_RECORDS = 12


def misfit(log: LogFormat) -> tuple[str, str] | None:
    """The path of the latest log that has had a turn, and what is wrong with it, if anything. None without one."""
    if (store := store_of(log, os.environ, os.getcwd())) is None:
        return None
    keys = sorted(filter(None, store.changed_since(-inf)), key=store.changed_at, reverse=True)
    for key in keys[:_LOGS_TRIED]:
        reader, cursor, kinds, count = Reader(log), store.cursor(key, LOOK_BACK[1]), set[type](), 0
        reader.read(cursor.first())
        for record in cursor.records():
            if record is not None:
                kinds |= {type(report.news) for report in reader.read(record)}
                count += 1
        kinds |= {type(report.news) for report in reader.settle(inf)}
        has_work = bool(kinds & {Reply, Command, Context})
        if reader.is_subagent or not (has_work or (count >= _ENOUGH_RECORDS and Prompt not in kinds)):
            continue
        if not has_work or not reader.at or (cursor.is_from_start and Prompt not in kinds and Command not in kinds):
            return store.path(key), "its prompts, replies or times are not understood, so its format may have changed"
        return store.path(key), reader.gap[1] if reader.gap and "format" in reader.gap[1] else ""
    return None
