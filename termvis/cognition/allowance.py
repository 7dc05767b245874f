"""The daily cap on calls, shared by every process of the user's and kept through restarts."""

import fcntl
import json
import os
import time

from termvis.cognition.providers import ProviderError
from termvis.system import files, paths

VERSION = 1
_RECHECK_S = 600.0


def spend(cap: int, now: float) -> None:
    """Count one request, or refuse it. If it cannot be counted, it is refused."""
    today, path = time.strftime("%F", time.localtime(now)), os.path.join(paths.state_dir(), "usage.json")
    try:
        with open(path, "a+", encoding="utf-8", opener=files.private) as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            file.seek(0)
            usage = json.loads(file.read() or "{}")
            calls = usage["calls"] if usage.get("day") == today else 0
            if calls >= cap:
                why = f"today's {cap} calls are spent; cognition.dailyCalls sets that"
                raise ProviderError(why, retry_in_s=_RECHECK_S)
            file.truncate(0)
            json.dump({"version": VERSION, "day": today, "calls": calls + 1}, file)
    except OSError as error:
        raise ProviderError(f"cannot count calls in {path}: {error}", retry_in_s=_RECHECK_S) from None
    except (ValueError, TypeError, KeyError, AttributeError):
        raise ProviderError(f"cannot count calls, as {path} is damaged; delete it", retry_in_s=_RECHECK_S) from None
