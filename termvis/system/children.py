"""Having a short-lived child do what would swell or stall a long-lived process."""

import asyncio
import json
import sys
from contextlib import suppress
from typing import Any

from termvis.errors import TermvisError


async def ask(module: str, question: Any) -> Any:
    """`python -m module` gets JSON on its stdin, where no other process can see it, and answers on its stdout."""
    pipe = asyncio.subprocess.PIPE
    child = await asyncio.create_subprocess_exec(sys.executable, "-P", "-m", module, stdin=pipe, stdout=pipe)
    try:
        output, _ = await child.communicate(json.dumps(question).encode())
    except asyncio.CancelledError:
        with suppress(ProcessLookupError):
            child.terminate()
        await child.wait()
        raise
    if child.returncode or not output:
        raise TermvisError(f"{module} broke off; sidecar.log in the state folder says how")
    return json.loads(output)
