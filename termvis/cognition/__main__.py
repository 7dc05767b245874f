"""Does one job, from stdin to stdout."""

import asyncio
import json
import signal
import sys
from contextlib import suppress

from termvis import wire
from termvis.cognition.jobs import Job, run_here


async def main() -> None:
    work = asyncio.create_task(run_here(Job(*json.load(sys.stdin))))
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, work.cancel)  # so that Codex is ended too
    with suppress(asyncio.CancelledError, BrokenPipeError):
        print(json.dumps(wire.encode(await work)), flush=True)


asyncio.run(main())
