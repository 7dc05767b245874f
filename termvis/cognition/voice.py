"""A soul's way to its provider: whether there is one, how it is doing, and what it has cost."""

import asyncio
from collections.abc import Callable, Mapping
from math import inf
from typing import Literal

from termvis.cognition.jobs import Job, Runner
from termvis.cognition.pipeline import Run
from termvis.config import providers
from termvis.config.settings import Settings, from_json
from termvis.data.wire import Json

Status = Literal["none", "ready", "calling", "failed"]
#: After one failure in a row, two, and so on, unless the provider asks for longer.
BACK_OFF_S = (0, 30, 120, 600)


class Voice:
    def __init__(self, runner: Runner, clock: Callable[[], float]) -> None:
        self._runner, self._clock = runner, clock
        self.settings = Settings()
        self._values: Json = {}
        self._environ: Mapping[str, str] = {}
        self.last = Run()  # the latest that sent anything, or failed
        self.calls = self.tokens = self._calling = self._failures = 0
        self._resting_until = -inf
        self._under_way: set[asyncio.Future[Run]] = set()

    def configure(self, values: Json, environ: Mapping[str, str]) -> None:
        """A change of provider or key ends a back-off. A change in what is allowed ends the calls under way."""
        settings, allowed = from_json(values), self._allowed
        if (settings.cognition, environ) != (self.settings.cognition, self._environ):
            self._resting_until, self._failures = -inf, 0
        self.settings, self._values, self._environ = settings, values, environ
        for work in self._under_way if allowed != self._allowed else ():
            work.cancel()

    @property
    def _allowed(self) -> object:
        return self.absence, self.settings.security.network, self.settings.cognition

    @property
    def absence(self) -> str:
        """Why there is no provider to call; "" if there is one."""
        settings = self.settings
        if not settings.security.network or settings.cognition.llm.provider == "none":
            return "no model is set up; `termvis setup --provider NAME` allows one"
        if not (settings.cognition.enabled and settings.life.soul.enabled) or settings.life.soul.mode == "transparent":
            return "speech is turned off in the settings"
        return ""

    @property
    def missing_key(self) -> str:
        llm = self.settings.cognition.llm
        name = providers.chosen(llm, self._environ)
        variable = providers.required_key(name, llm) if name else "a provider's key"
        if self.absence or not variable or self._environ.get(variable):
            return ""
        return f"no speech without {variable}; export it, then run `termvis setup --yes` in that shell"

    @property
    def status(self) -> Status:
        if self.absence:
            return "none"
        return "calling" if self._calling else "failed" if self.missing_key or self._failures else "ready"

    @property
    def why_silent(self) -> str:
        return self.absence or self.missing_key or self.last.silence

    @property
    def embedder(self) -> str:
        """The name of the remote embedder; "" for the local one."""
        wanted = self.settings.cognition.embedding
        if wanted.provider == "lexical" or not self.settings.security.network:
            return ""
        return f"{wanted.provider}:{wanted.model or providers.PROVIDERS[wanted.provider].embedding_model}"

    @property
    def can_call(self) -> bool:
        return not (self.absence or self.missing_key) and self._clock() >= self._resting_until

    async def ask(self, task: Literal["speak", "condense"], data: Json, on_start: Callable[[], None]) -> Run:
        self._calling += 1
        on_start()
        try:
            self.last = run = await self._run(Job(task, data, self._values, self._environ))
        finally:
            self._calling -= 1
        if run.failed:
            pause = max(run.retry_in_s, BACK_OFF_S[min(self._failures, len(BACK_OFF_S) - 1)])
            self._resting_until = self._clock() + pause
        self._failures = self._failures + 1 if run.failed else 0
        return run

    async def embed(self, texts: list[str]) -> Run:
        return await self._run(Job("embed", {"texts": texts}, self._values, self._environ))

    async def _run(self, job: Job) -> Run:
        self._under_way.add(work := asyncio.ensure_future(self._runner(job)))
        work.add_done_callback(self._under_way.discard)
        try:
            run = await work
        except asyncio.CancelledError:
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            return Run(silence="the call was broken off, since the settings changed")
        self.calls, self.tokens = self.calls + run.calls, self.tokens + run.tokens
        return run
