"""Which summaries are new in the output of a program that we know nothing about, such as a shell or a build."""

from collections import Counter
from math import inf

from termvis.checks import summaries
from termvis.checks.summaries import Summary
from termvis.data.screen import Rows, Screen
from termvis.hosts.tables import compiled
from termvis.sources.screen.transcript import Entry

#: A summary that vanishes and is back within this time was only redrawn.
REDRAW_S = 1.0
#: Of a flood, only so many rows above the screen are searched for summaries.
SEARCHED_ROWS = 200
_SHELL_PROMPT = r"(?:\(\S{1,40}\) )?(?:\S{0,80} ?[$❯]|\S{1,40}@\S{1,80}(?: \S{1,80})? ?[#%]) (\S.*)"


class Log:
    def __init__(self, is_shell: bool) -> None:
        self._is_shell = is_shell
        self._seen: list[tuple[str, int, float]] = []  # text, line counted from the top of the scrollback, when
        self._scrolled = 0
        self._command = ""  # the last that was typed, which may have scrolled off
        self._failure: Summary | None = None  # of that command

    def news(self, screen: Screen, passed: Rows, repainting: bool, now: float) -> list[Entry]:
        """`passed` has left by the top since the last call."""
        skipped, passed = passed[:-SEARCHED_ROWS], passed[-SEARCHED_ROWS:]
        self._follow_prompts(skipped)
        rows = passed + (screen.lines if screen.alternate else screen.lines[: screen.cursor_y])
        found = summaries.find_all("\n".join(rows), running=not screen.alternate and screen.cursor_x == 0)
        unseen, fresh, end = self._unseen(found, screen, len(passed), repainting, now), [], 0
        for summary in found:
            self._follow_prompts(rows[end : summary.row])
            is_doubtful = self._is_blind and summary.row < len(passed)  # it may be from an old log
            if summary in unseen and not (repainting or is_doubtful or self._ends_told_failure(summary)):
                fresh.append(Entry("tool", command=self._command, output=summary.source))
            self._failure, end = None if summary.ok else summary, summary.row
        self._follow_prompts((passed + screen.lines[: screen.cursor_y + 1])[end:])
        return fresh

    @property
    def _is_blind(self) -> bool:
        """A shell whose prompt we do not know."""
        return self._is_shell and not self._command

    def _unseen(self, found: list[Summary], screen: Screen, above: int, repainting: bool, now: float) -> list[Summary]:
        first_row = screen.scrolled - above
        top = first_row if screen.scrolled >= self._scrolled and not repainting else 0
        before = [seen for seen in self._seen if seen[1] >= top and now < seen[2]]
        unmatched = Counter(text for text, _, _ in before)
        unseen, self._seen, self._scrolled = [], [], screen.scrolled
        for summary in found:
            text = "".join(summary.line.split())
            self._seen.append((text, first_row + summary.row, inf))
            unmatched[text] -= 1
            if unmatched[text] < 0:
                unseen.append(summary)
        self._seen += [(text, row, min(until, now + REDRAW_S)) for text, row, until in before if unmatched[text] > 0]
        return unseen

    def _follow_prompts(self, rows: Rows) -> None:
        if typed := next(filter(None, map(compiled(_SHELL_PROMPT).match, reversed(rows))), None):
            self._command, self._failure = typed[1], None

    def _ends_told_failure(self, summary: Summary) -> bool:
        """make complains last, when the error that we have told may have scrolled off."""
        is_open = self._failure is not None and not self._failure.ends_with_make and not self._is_blind
        return is_open and summary.ends_with_make and summary.runner in ("make", "gcc")
