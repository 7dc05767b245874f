"""Does one job, from stdin to stdout."""

import asyncio
import json
import signal
import sys
from contextlib import suppress

from termvis.cognition.jobs import Job, run_here
from termvis.data import wire


async def main(question: str) -> None:
    work = asyncio.create_task(run_here(Job(*json.loads(question))))
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, work.cancel)  # so that Codex is ended too
    with suppress(asyncio.CancelledError):
        answer = wire.encode(await work)
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        print(json.dumps(answer), flush=True)


# The sidecar may be killed before it has asked, or before it hears the answer. Neither is our fault to report.
if asked := sys.stdin.read():
    asyncio.run(main(asked))
