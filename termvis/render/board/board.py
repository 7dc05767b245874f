"""The whole screen: a count of the hosts, their list, the selected one's box, and the keys."""

from collections.abc import Mapping

from termvis.config.settings import Settings
from termvis.render.board import wording
from termvis.render.board.detail import detail
from termvis.render.board.host_rows import HostRows
from termvis.render.board.selection import Selection
from termvis.render.palette import Palette
from termvis.render.terminal.cells import Line, blank, centre, cut_start, fit, wrap
from termvis.render.terminal.screen import Screen
from termvis.render.words.phrases import text

#: The box gets at least this many rows, or none if that would leave the list fewer than `_LEAST_LIST`.
_LEAST_BOX, _LEAST_LIST = 8, 5
_BOX_FROM_COLS = 30
#: Seconds between two paints, while some age counts in seconds and otherwise.
_YOUNG_S, _OLD_S = 5, 30


class Board:
    def __init__(self, environ: Mapping[str, str], settings: Settings) -> None:
        self._environ, self._settings = environ, settings
        self._dress(None)
        self.selection = Selection(self.say)
        self.is_typing = False  # into the filter
        self.problem = ""  # takes the place of the keys
        self.panes: dict[int, str] = {}  # the host that was last drawn on each row

    def set_background(self, background: str | None) -> None:
        if background not in (None, self._background):
            self._dress(background)

    def invalidate(self) -> None:
        self._screen.forget()

    def paint(self, now: float, cols: int, rows: int) -> str:
        return self._screen.show(self.lines(now, cols, rows))

    def rest_s(self, now: float) -> float | None:
        """How long the picture holds if nothing happens."""
        if not self.selection.shown:
            return None
        return _YOUNG_S if any(entry.age(now) < 60 for entry in self.selection.shown) else _OLD_S

    def lines(self, now: float, cols: int, rows: int) -> list[Line]:
        """Exactly `rows` lines of `cols` cells."""
        is_asked_for = self.is_typing or self.selection.filter or self.problem
        has_foot = rows >= (2 if is_asked_for else 6)
        head = [self._head(cols - 2)] * (rows >= 4) + [()] * (rows >= 18)
        height, self.panes = rows - len(head) - has_foot, {}
        body = self._hosts(now, cols, height, len(head)) if self.selection.shown else self._nothing(cols, height)
        foot = [blank(1) + self._foot(cols - 2)] * has_foot
        lines = [*(blank(1) + line for line in head), *body, *[()] * (height - len(body)), *foot]
        return [fit(line, cols) for line in lines[:rows]]

    def _dress(self, background: str | None) -> None:
        self._background, self._palette = background, Palette(self._environ, self._settings, background)
        self._highlight = self._palette.highlight()
        self.say, self._ink, self._screen = self._palette.say, self._palette.styles.ink, Screen(self._palette.finish)

    def _hosts(self, now: float, cols: int, height: int, top: int) -> list[Line]:
        """A host gets two lines and a gap, two lines, or one: the most at which all of them fit."""
        selection, styles = self.selection, self._palette.styles
        has_box = height >= _LEAST_BOX + min(_LEAST_LIST, len(selection.shown)) and cols >= _BOX_FROM_COLS
        room = height - (max(_LEAST_BOX, height // 4) if has_box else 0)
        each = max(1, min(3, room // len(selection.shown)))
        is_cut = len(selection.shown) > room > 2
        in_view = selection.in_view(max(1, room // each - is_cut))
        entries, lines = [selection.shown[at] for at in in_view], list[Line]()
        table = HostRows(entries, styles, self.say, max(0, cols - 3), now, is_dense=each == 1)
        for entry in entries:
            is_selected = entry is selection.selected
            inks, tint = self._highlight if is_selected else (styles, None)
            for line in table.lines(entry, inks):
                self.panes[top + len(lines)] = entry.pane
                marked = inks.ink("▌ " if is_selected else "  ", "accent") + line + blank(1)
                lines.append(tint(marked) if tint else marked)
            lines += [()] * (each == 3)
        if is_cut:
            above, below = in_view.start, len(selection.shown) - in_view.stop
            hidden = (self.say(f"board.{side}", n=n) for side, n in (("above", above), ("below", below)) if n)
            lines.append(blank(6) + self._ink(self.say("list").join(hidden), "muted"))
        if has_box and selection.selected:
            lines += [()] * (each < 3 and len(lines) < height - _LEAST_BOX)
            box = detail(selection.selected, styles, self.say, cols - 2, height - len(lines), now)
            lines += [blank(1) + line for line in box]
        return lines

    def _nothing(self, cols: int, height: int) -> list[Line]:
        say, entries = self.say, self.selection.entries
        title = say("state.connecting" if entries is None else "board.noMatch" if entries else "read.nobody")
        lines = wrap(self._ink(title, "text bold"), max(1, cols - 2), 2)
        lines += wrap(self._ink(say("board.howToStart") if entries == [] else "", "muted"), max(1, cols - 2), 3)
        return [*[()] * ((height - len(lines)) // 2), *(centre(line, cols) for line in lines)][:height]

    def _head(self, width: int) -> Line:
        """Counts in words for as many groups as fit, the most urgent first; the others have their mark alone."""
        ink, groups = self._ink, wording.groups(self.say, self.selection.entries or ())
        name = ink("termvis", "dream bold")
        for in_words in range(len(groups), -1, -1):
            line: Line = ()
            for at, group in enumerate(groups):
                words = f" {group.words}" if at < in_words else str(len(group.entries))
                line += blank(2) + ink(group.mark, f"{group.style} bold") + ink(words, group.style)
            if len(line) <= width:
                break
        return fit(line, max(0, width), name, keep=len(line) + 1)

    def _foot(self, width: int) -> Line:
        ink, say, selection = self._ink, self.say, self.selection
        if self.problem:
            return ink(text(self.problem), "error")
        line: Line = ()
        keys = {"Enter": "board.key.jump", "d": "hint.diff", "/": "board.key.filter", "j k": "board.key.move"}
        keys = keys if selection.entries else {}
        keys |= {"q": "board.key.close"}
        if self.is_typing or selection.filter:
            typed = ink(selection.filter, "text bold") + ink(" " * self.is_typing, "accent reverse")
            count = ink(f"  {len(selection.shown)}/{len(selection.entries or ())}", "muted")
            line = ink("/", "accent bold") + cut_start(typed, max(3, width // 2)) + count
            second = {"Tab": "board.key.keep"} if self.is_typing else {"d": "hint.diff"}
            keys = {"Enter": "board.key.jump", **second, "Esc": "board.key.clear"}
        for key, action in keys.items():
            hint = blank(3 if line else 2) + ink(key, "accent") + ink(f" {say(action)}", "muted")
            line += hint if len(line) + len(hint) <= width else ()
        return line
