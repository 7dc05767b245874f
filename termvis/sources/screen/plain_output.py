"""The news in the output of a program that we know nothing about, such as a shell or a build: its summaries."""

from termvis.checks import summaries
from termvis.checks.summaries import Summary
from termvis.data.screen import Rows
from termvis.hosts.recognise import SHELLS
from termvis.hosts.tables import compiled
from termvis.session.report import NewConversation, News
from termvis.sources.screen.differ import Differ, View
from termvis.sources.screen.look import Look
from termvis.sources.screen.transcript import Entry

#: Of a flood, only so many rows above the screen are searched for summaries.
SEARCHED_ROWS = 200
#: What an agent draws around a command's output: a mark before its first row, or a border.
_FRAME = r"(?m)^ {0,8}(?:[└⎿↳⎣╰]|[│┃⎢](?: {1,3}[└⎿↳])?)[ \xa0]| [│┃]$"
_SHELL_PROMPT = r"(?:\(\S{1,40}\) )?(?:\S{0,80} ?\$|\S{1,40}@\S{1,80}(?: \S{1,80})? ?[#%]) (\S.*)"
#: Agents put this mark before the user's own words, which must not pass for a command.
_THEMED_PROMPT = _SHELL_PROMPT.replace(r"\$", "[$❯]")


class PlainOutput:
    def __init__(self, is_shell: bool) -> None:
        self.missed_something = False  # at the last look
        self.is_used = False  # it has been said that the program has a past
        self.first_row: int | None = None  # of its own output, counted through the scrollback, if that is known
        self._is_shell, self._has_read = is_shell, False
        self._normal, self._alternate = Differ(redraws=False), Differ(redraws=False)  # one for each screen
        self._command = ""  # the last that was typed, which may have scrolled off
        self._failure: Summary | None = None  # of that command

    def see(self, look: Look, passed: Rows) -> list[News]:
        entries, muted = self._entries(look, passed)
        new = (self._alternate if look.screen.alternate else self._normal).news(View(entries, len(passed)), look)
        self.missed_something = len(passed) > SEARCHED_ROWS or (self._is_blind and not look.is_at_rest)
        has_read, self._has_read = self._has_read, True
        if not has_read and self.first_row is not None:
            new = [entry for entry in new if look.screen.scrolled - len(passed) + entry.row >= self.first_row]
        elif not has_read:
            return [NewConversation(has_past=True)] if new and not self.is_used else []
        new = [entry for entry in new if entry.row not in muted]
        if not self._is_in_a_shell(look):  # an agent may show one output twice, as the error and as the result
            new = list({entry.text: entry for entry in new}.values())
        return [entry.news() for entry in new]

    def _entries(self, look: Look, passed: Rows) -> tuple[list[Entry], set[int]]:
        """One for each summary, and the rows of those that are no news even if they are new."""
        screen, skipped = look.screen, max(0, len(passed) - SEARCHED_ROWS)
        rows = passed + (screen.lines if screen.alternate else screen.lines[: screen.cursor_y])
        running = not screen.alternate and screen.cursor_x == 0
        entries, muted, end = [], set(), 0
        is_in_a_shell = self._is_in_a_shell(look)
        prompt = _THEMED_PROMPT if is_in_a_shell else _SHELL_PROMPT
        text = "\n".join(rows[skipped:])
        for summary in summaries.find_all(text if is_in_a_shell else compiled(_FRAME).sub("", text), running):
            row = skipped + summary.row
            self._follow_prompts(rows[end:row], prompt)
            entries.append(Entry("tool", text=summary.line, command=self._command, output=summary.source, row=row))
            # With no command to go by, one that has rushed past may be from an old log.
            if row < len(passed) if self._is_blind else self._ends_told_failure(summary):
                muted.add(row)
            self._failure, end = None if summary.ok else summary, row
        self._follow_prompts((passed + screen.lines[: screen.cursor_y + 1])[end:], prompt)
        return entries, muted

    @property
    def _is_blind(self) -> bool:
        """A shell whose prompt we do not know."""
        return self._is_shell and not self._command

    def _is_in_a_shell(self, look: Look) -> bool:
        """And not in an agent that was started from one."""
        in_front = look.screen.command
        return self._is_shell and (not in_front or in_front in SHELLS or not look.regions.signs.takes_input)

    def _follow_prompts(self, rows: Rows, prompt: str) -> None:
        if typed := next(filter(None, map(compiled(prompt).match, reversed(rows))), None):
            self._command, self._failure = typed[1], None

    def _ends_told_failure(self, summary: Summary) -> bool:
        """make complains last, when the error that we have told may have scrolled off."""
        is_open = self._failure is not None and not self._failure.ends_with_make
        return is_open and summary.ends_with_make and summary.runner in ("make", "gcc")
