"""The four stages from a moment to a sentence: planner, content, style and safety."""

import json
import time
from dataclasses import dataclass, field

from termvis.cognition import prompts, safety, schemas
from termvis.cognition.providers import Provider, ProviderError, Request
from termvis.config.settings import Settings
from termvis.data import wire
from termvis.data.text import excerpt, printable
from termvis.data.wire import Json


@dataclass
class Run(wire.Record):
    """What came of asking a model, and all that was sent to it."""

    answer: Json | None = None
    silence: str = ""  # why there is no answer
    failed: bool = False  # the provider did, as against choosing silence
    blocked: bool = False
    retry_in_s: float = 0.0
    memory_refs: list[str] = field(default_factory=list)
    run_ids: dict[str, str] = field(default_factory=dict)
    stage_elapsed: dict[str, int] = field(default_factory=dict)
    sent: list[Json] = field(default_factory=list)
    calls: int = 0
    tokens: int = 0

    def fail(self, error: ProviderError) -> "Run":
        self.answer, self.silence, self.failed, self.retry_in_s = None, str(error), True, error.retry_in_s
        self.tokens += error.tokens
        return self


async def speak(brief: Json, provider: Provider, settings: Settings) -> Run:
    """The answer has `main`, `aside`, `tone` and `speechAct`. Whatever goes wrong gives silence, never a stand-in."""
    run = Run()
    try:
        await _stages(run, brief, provider, settings)
    except ProviderError as error:
        run.fail(error)
    return run


async def condense(episodes: list[str], provider: Provider) -> Run:
    """The answer has `summaries`."""
    run, schema = Run(), schemas.PROSPECTIVE_REFLECTION
    try:
        request = _request("ProspectiveReflection", prompts.REFLECTION, {"episodes": episodes}, schema, 0.2)
        summaries = (await _ask(run, "reflection", provider, request))["summaries"]
    except ProviderError as error:
        return run.fail(error)
    run.answer = {
        "summaries": [one for one in summaries if one["summary"].strip() and not safety.objections(one["summary"])]
    }
    return run


async def _stages(run: Run, brief: Json, provider: Provider, settings: Settings) -> None:
    plan = await _ask(
        run, "planner", provider, _request("IntentPlan", prompts.PLANNER, brief, schemas.INTENT_PLAN, 0.2)
    )
    if not plan["shouldSpeak"]:
        run.silence = f"the planner chose silence: {excerpt(plan['rationale'])}"
        return
    run.memory_refs = [memory["id"] for memory in brief.get("memories", []) if memory["id"] in plan["useMemoryRefs"]]
    intent = {"speechAct": plan["speechAct"], "point": excerpt(plan["rationale"], 280), "memories": run.memory_refs}
    request = _request("ContentDraft", prompts.CONTENT, brief | {"plan": intent}, schemas.CONTENT_DRAFT, 0.6)
    draft = await _ask(run, "content", provider, request)
    if _stopped(run, draft):  # a rewording could hide what the rules would have caught
        return
    persona = settings.life.soul.persona
    voice = {"name": persona.name, "role": persona.role, "style": persona.style, "traits": ", ".join(persona.traits)}
    data = {"draft": draft, "speechAct": plan["speechAct"], "persona": {key: excerpt(voice[key]) for key in voice}}
    brevity = persona.speaking_style.brevity
    instructions = prompts.style(settings, schemas.LENGTHS[brevity][0])
    says = await _ask(
        run, "style", provider, _request("SaysState", instructions, data, schemas.says_state(brevity), 0.3)
    )
    if _stopped(run, says):
        return
    if settings.cognition.safety_judge:
        request = _request("SafetyJudge", prompts.JUDGE, {"data": brief, "sentence": says}, schemas.SAFETY_JUDGE, 0.0)
        verdict = await _ask(run, "safety", provider, request)
        if not verdict["safe"]:
            run.silence, run.blocked = f"stopped by llm-judge: {excerpt(verdict['reason'])}", True
            return
    cut_short = "…" * (len(says["main"]) == schemas.LENGTHS[brevity][0])  # as Ollama keeps to a limit
    run.answer = says | {"main": printable(says["main"]) + cut_short, "aside": printable(says["aside"] or "") or None}


def _stopped(run: Run, words: Json) -> bool:
    began = time.monotonic()
    if reasons := safety.objections(f"{words['main']} {words['aside'] or ''}"):
        run.silence, run.blocked = f"stopped by {', '.join(reasons)}", True
    elif not printable(words["main"]):
        run.silence = "the model's sentence was empty"
    run.stage_elapsed["safety"] = round((time.monotonic() - began) * 1000)
    return bool(run.silence)


def _request(name: str, instructions: str, data: Json, schema: Json, temperature: float) -> Request:
    return Request(name, instructions, json.dumps(data, ensure_ascii=False), schema, temperature)


async def _ask(run: Run, stage: str, provider: Provider, request: Request) -> Json:
    run.sent.append({"stage": stage, "system": request.system, "user": request.user})
    began = time.monotonic()
    try:
        reply = await provider.complete(request)
    finally:
        run.stage_elapsed[stage] = round((time.monotonic() - began) * 1000)
    run.run_ids[stage] = excerpt(reply.run_id, 80)
    run.tokens += reply.tokens
    return reply.data
