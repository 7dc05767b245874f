"""Every layout, emotion and theme, drawn from a sample turn that goes through the real engine."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import zip_longest

from termvis.config.settings import Settings, ThemeName
from termvis.data.review import Changes, ContextUse, PlanProgress, Review
from termvis.render.rail.look import Look
from termvis.render.rail.rail import Rail, settled
from termvis.render.terminal.cells import Line, blank, cells, centre, fit
from termvis.render.terminal.screen import printed
from termvis.render.view import Evidence, Other, View
from termvis.soul_bios import Emotion, Engine, HostContext, Kind, State, signal
from termvis.soul_bios.context import Verdict

#: Columns, rows, and how many steps of the turn it shows.
LAYOUTS = {"wide": (42, 36, 4), "narrow": (30, 24, 6), "short": (32, 13, 2), "strip": (90, 4, 4)}
_THEME_SAMPLE = (32, 24, 4)
_TESTS = {"command": "pytest", "runner": "pytest"}
_TURN: tuple[tuple[State, Kind, dict[str, object]], ...] = (
    (State.WORKING, Kind.USER_SUBMIT, {}),
    (State.WORKING, Kind.TOOL_START, {"command": "pytest"}),
    (State.WORKING, Kind.TOOL_FAILURE, {**_TESTS, "failed": 1, "passed": 11}),
    (State.APPROVAL, Kind.APPROVAL_PENDING, {"command": "rm -r build"}),
    (State.WORKING, Kind.TOOL_SUCCESS, {**_TESTS, "passed": 12}),
    (State.IDLE, Kind.TURN_COMPLETE, {"seconds": 60}),
)
_REVIEW = Review(
    task="Fix the rounding",
    branch="fix/totals",
    changes=Changes(("shop/cart.py", "tests/test_cart.py"), 9, 1, ((1, 1), (8, 0))),
    context=ContextUse(54_000, 200_000),
)
_OTHERS = (Other("", "2", HostContext(name="sample", state=State.WORKING), "shop", "coupons"),)
_STEP_S = 12
_GAP = 2

Tile = list[Line]


class Gallery:
    """Each method gives tiles with captions, side by side as far as `cols` allows."""

    def __init__(self, environ: Mapping[str, str], settings: Settings, cols: int) -> None:
        self._environ, self._settings, self._cols = environ, settings, cols

    def layouts(self, names: Sequence[str]) -> Iterator[str]:
        return self._shelves([self._rail(name, self._settings, *LAYOUTS[name]) for name in names])

    def themes(self, names: Sequence[ThemeName]) -> Iterator[str]:
        themed = {name: replace(self._settings, theme=replace(self._settings.theme, name=name)) for name in names}
        return self._shelves([self._rail(name, settings, *_THEME_SAMPLE) for name, settings in themed.items()])

    def emotions(self, names: Sequence[str]) -> Iterator[str]:
        look = Look(self._environ, self._settings)
        size = next((size for size in look.avatar.sizes if size.cols <= self._cols), None)
        tiles = []
        for name in names:
            picture = settled(look, partial(look.avatar.rows, Emotion(name), size, size.cols), 0) if size else []
            tiles.append([centre(cells(name), size.cols if size else self._cols), *picture])
        return self._shelves(tiles)

    def _rail(self, name: str, settings: Settings, cols: int, rows: int, steps: int) -> Tile:
        view, cols = _sample(steps), min(cols, self._cols)
        lines = Rail(self._environ, settings).lines(view, view.frame.ts + _STEP_S, cols, rows)
        title = f" {name}, {cols}x{rows}"
        return [fit(cells(title if len(title) <= cols else name), cols), *lines]

    def _shelves(self, tiles: list[Tile]) -> Iterator[str]:
        while tiles:
            shelf = [tiles.pop(0)]
            while tiles and sum(len(tile[0]) + _GAP for tile in shelf) + len(tiles[0][0]) <= self._cols:
                shelf.append(tiles.pop(0))
            for pieces in zip_longest(*shelf):
                spaced = (
                    (piece or blank(len(tile[0]))) + blank(_GAP) for piece, tile in zip(pieces, shelf, strict=True)
                )
                yield printed(sum(spaced, ()))
            yield ""


def _sample(steps: int) -> View:
    engine, now = Engine("sample", 0), 0
    for state, kind, payload in _TURN[:steps]:
        now += _STEP_S
        detail = str(payload["command"]) if kind in (Kind.TOOL_START, Kind.APPROVAL_PENDING) else ""
        failing = ("test_rounds_once",) if kind in (Kind.TOOL_FAILURE, Kind.APPROVAL_PENDING) else ()
        engine.host = HostContext(name="sample", state=state, since=now, detail=detail, failing=failing)
        if kind is Kind.TURN_COMPLETE:
            engine.host = replace(engine.host, verdict=Verdict.PASSED, reason="passed", subjects=("pytest",))
        engine.ingest([signal(kind, now, **payload)], now)
    plan = PlanProgress(3, 3) if engine.host.verdict else PlanProgress(1, 3, "Mend the rounding")
    evidence = Evidence({"passed": 12} if engine.host.verdict else {})
    return View(engine.tick(now), others=_OTHERS, review=replace(_REVIEW, plan=plan), project="shop", evidence=evidence)
