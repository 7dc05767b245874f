"""The Codex CLI as a provider, on the user's own login."""

import asyncio
import json
import os
import re
import shutil
import signal
from asyncio.subprocess import PIPE
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from termvis.cognition.providers.access import Access
from termvis.cognition.providers.calls import (
    LASTING_S,
    MAX_REPLY_BYTES,
    PASSING_S,
    Answer,
    ProviderError,
    Reply,
    Request,
    token_count,
)
from termvis.cognition.providers.failures import message_in
from termvis.cognition.providers.schema import checked, portable
from termvis.config.providers import CODEX_VARIABLES
from termvis.config.settings import Llm
from termvis.data.untrusted import parse_json
from termvis.errors import TermvisError

#: Read-only limits what a tool may do, but not what it reads or fetches; so the tools go too. As of Codex 0.177.
_FEATURES_OFF = ("shell_tool", "view_image", "apps", "plugins", "hooks", "image_generation")
#: These have no flag. With analytics on and out of reach, Codex lingers for five seconds after its answer.
_SETTINGS = ("web_search=disabled", "agents.enabled=false", "analytics.enabled=false")
_ARGUMENTS = (
    "exec", "--sandbox", "read-only", "--ephemeral", "--skip-git-repo-check", "--ignore-user-config", "--ignore-rules",
    "--color", "never", "--json",
    *(f"--disable={feature}" for feature in _FEATURES_OFF), *(f"--config={setting}" for setting in _SETTINGS),
)  # fmt: skip
_LASTING = r"(?i)\b40[1-4]\b|log ?in|sign in|quota|usage limit|not supported"
_OTHER_VERSION = r"(?i)unexpected argument|unknown (feature|configuration)"


class Codex:
    name = "codex"

    def __init__(self, access: Access, llm: Llm) -> None:
        self.model = llm.model or "default"
        # Without TMUX and TMUX_PANE, no hook can take this run for the host in some pane.
        self._environ = {name: value for name, value in access.environ.items() if name in CODEX_VARIABLES}
        if access.key:
            self._environ["CODEX_API_KEY"] = access.key
        self._access = replace(access, key=self._environ.get("CODEX_API_KEY", ""))  # to keep it out of errors
        program = shutil.which("codex", path=self._environ.get("PATH", ""))
        if program is None:
            raise ProviderError("codex is not on PATH; install the Codex CLI, or choose another provider", LASTING_S)
        self._command = [os.path.abspath(program), *_ARGUMENTS, *(("--model", llm.model) if llm.model else ())]

    async def complete(self, request: Request) -> Reply:
        async with self._access.deadline():
            try:
                with TemporaryDirectory(prefix="termvis-codex-") as folder:
                    answer = self._answer(*await self._run(request, Path(folder)))
            except OSError as error:
                raise ProviderError(f"cannot run codex ({error.strerror}); try `codex exec`", LASTING_S) from None
        return await asyncio.to_thread(checked, answer, request.schema, self._access)

    async def _run(self, request: Request, folder: Path) -> tuple[int, str, str]:
        empty, schema = folder / "empty", folder / "schema.json"
        empty.mkdir()
        schema.write_text(json.dumps(portable(request.schema)))
        self._access.spend()
        process = await asyncio.create_subprocess_exec(
            *self._command, "--cd", empty, "--output-schema", schema, "-",
            stdin=PIPE, stdout=PIPE, stderr=PIPE, cwd=empty, env=self._environ, start_new_session=True,
        )  # fmt: skip
        assert process.stdin and process.stdout and process.stderr
        readers = [asyncio.create_task(_read(stream)) for stream in (process.stdout, process.stderr)]
        try:
            process.stdin.write(f"{request.system}\n\n{request.user}".encode(errors="replace"))
            process.stdin.close()
            events, complaints = await asyncio.gather(*readers)
            return await process.wait(), events, complaints
        finally:
            # The whole group: `codex` is often a script that starts the real program.
            with suppress(ProcessLookupError, PermissionError):  # macOS gives the second for a group of zombies
                os.killpg(process.pid, signal.SIGKILL)
            for reader in readers:
                reader.cancel()
            await asyncio.gather(*readers, return_exceptions=True)
            with suppress(TimeoutError):  # something that left the group may hold the pipes open
                await asyncio.wait_for(process.communicate(), 1)

    def _answer(self, status: int, events: str, complaints: str) -> Answer:
        written, run_id, tokens, problem, completed = "", None, 0, "", False
        for line in filter(str.strip, events.split("\n")):
            try:
                event = parse_json(line, "an event")
            except TermvisError:
                problem = problem or line  # a version manager's notice, say
                continue
            match event:
                case {"type": "thread.started", "thread_id": str(thread)}:
                    run_id = thread
                case {"type": "item.completed", "item": {"type": "agent_message", "text": str(said)}}:
                    written = said
                case {"type": "turn.completed"}:
                    usage = event["usage"] if isinstance(event.get("usage"), dict) else None
                    completed, tokens = True, token_count(usage, "input_tokens", "output_tokens")
                case {"type": "turn.failed", "error": {"message": str(said)}} | {"type": "error", "message": str(said)}:
                    problem = message_in(said)
        if completed and status == 0:
            return Answer(written, run_id, tokens)
        problem = problem or _complaint_in(complaints) or f"exit status {status}"
        cause = f"codex failed ({self._access.quote(problem)})"
        if re.search(_OTHER_VERSION, problem):
            raise ProviderError(f"{cause}; update Codex and termvis, or choose another provider", LASTING_S)
        message = f"{cause}; check `codex login status` and `codex exec`"
        raise ProviderError(message, LASTING_S if re.search(_LASTING, problem) else PASSING_S, tokens)


def _complaint_in(stderr: str) -> str:
    """Warnings come before an error, and advice on usage after it."""
    lines = stderr.strip().split("\n")
    return next((line for line in lines if line.lower().startswith("error")), lines[-1])


async def _read(stream: asyncio.StreamReader) -> str:
    content = bytearray()
    while chunk := await stream.read(2**16):
        content += chunk
        if len(content) > MAX_REPLY_BYTES:
            raise ProviderError("codex wrote more than 1 MiB; check `codex exec`", PASSING_S)
    return content.decode(errors="replace")
