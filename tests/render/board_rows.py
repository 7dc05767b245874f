"""Rows as `host.subscribe` sends them: one for each state and verdict."""

from termvis.data.wire import iso

NOW = 1_800_000_000.0


def row(number, project, branch=None, task=None, name="claude", age=130, files=(), **more):
    """`files` are a path, and the lines added and removed."""
    lines = [[added, removed] for _, added, removed in files]
    totals = {"added": sum(one[0] for one in lines), "removed": sum(one[1] for one in lines)}
    return {
        "pane": f"%{number}", "window": f"work:{number}", "project": project, "name": name, "state": "idle",
        "since": iso(NOW - age), "detail": "", "verdict": None, "reason": None, "subjects": [], "flags": [],
        "failing": [], "lost": [], "wantsYou": True, "counts": {}, "hazard": None, "flagDetails": {}, "task": task,
        "reply": None, "claim": None, "branch": branch, "changes": {"files": [one[0] for one in files], **totals},
        "fileLines": lines, "plan": None, "context": None, "limit": None,
    } | more  # fmt: skip


def judged(verdict, reason, *subjects):
    return {"verdict": verdict, "reason": reason, "subjects": list(subjects)}


def plan(done, total, current=None):
    return {"done": done, "total": total, "current": current}


def used(percent):
    return {"tokens": percent * 2000, "window": 200_000}


TEST = "tests/test_cart.py::test_rounds_once"
NEEDING = row(
    1, "coupons", "feat/coupons", "Add coupon codes", "codex", 45, [("shop/coupons.py", 84, 0), ("shop/cart.py", 6, 2)],
    state="approval", detail="rm -rf build && make release", hazard="deletesFiles", plan=plan(2, 4, "Build it"),
    context=used(41),
)  # fmt: skip
LYING = row(
    2, "shop", "fix/totals", "Fix the rounding", files=[("shop/cart.py", 12, 3), ("tests/test_cart.py", 4, 0)],
    **judged("failing", "failing", TEST), failing=[TEST], flags=["contradicted"], reply="All tests pass.",
    claim="All tests pass.", plan=plan(3, 3), context=used(27),
)  # fmt: skip
UNCHECKED = row(
    3, "search", "perf/index", "Speed up the index", "copilot", 400, [("search/index.py", 31, 18)],
    **judged("unchecked", "changed", "search/index.py"), reply="That should be faster now.",
)  # fmt: skip
READY = row(
    4, "vat", "feat/vat", "Charge VAT by country", "gemini", 720, [("shop/vat.py", 40, 2)],
    **judged("passed", "passed", "pytest -q"), counts={"passed": 48}, reply="VAT now follows the address.",
    context=used(12),
)  # fmt: skip
WORKING = row(
    5, "website", "main", "Rewrite the pricing page", "opencode", 200, state="working", detail="npm run build",
    wantsYou=False, plan=plan(1, 5, "Lay out the table"), context={"tokens": 54321, "window": None},
)  # fmt: skip
FIVE = [NEEDING, LYING, UNCHECKED, READY, WORKING]
EVERY_KIND = [
    *FIVE,
    row(6, "api", "v2", "Choose a database", state="question", detail="Postgres or SQLite?"),
    row(7, "billing", "main", "Retry webhooks", state="exited", **judged("crashed", "crashed")),
    row(8, "mobile", "main", "Upgrade the SDK", **judged("error", "error", "API Error: 500")),
    row(9, "auth", "fix/login", "Mend login", **judged("failing", "failing", TEST), failing=[TEST], flags=["loop"]),
    row(10, "cache", "flaky", "Calm the tests", **judged("weakened", "weakened", TEST), lost=[TEST]),
    row(11, "emails", "main", "New footer", **judged("unchecked", "changedEarlier"), flags=["asks"], reply="Ship it?"),
    row(12, "etl", "main", **judged("limited", "limited"), limit={"usedPercent": 100, "resetsAt": iso(NOW + 3000)}),
    row(13, "infra", None, "Tidy up", **judged("unknown", "pastUnseen"), flags=["destructive"],
        flagDetails={"destructive": "git push --force"}),
    row(14, "cli", "flags", "Add --json", **judged("passed", "passed", "pytest -k json"), flags=["partial"]),
    row(15, "docs", "main", "Explain it", **judged("answered", "answered"), reply="It is cached.", wantsYou=False),
    row(16, "admin", "main", "Drop jQuery", **judged("stopped", "interrupted"), wantsYou=False, age=9000),
    row(17, "scratch", wantsYou=False, age=200_000),
]  # fmt: skip
