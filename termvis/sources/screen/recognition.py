"""Which host a screen shows, where its process cannot be seen, and when it shows it no more."""

from math import inf

from termvis.data.screen import Screen
from termvis.hosts.catalog import GENERIC
from termvis.hosts.profile import Profile, Profiles, Signature
from termvis.hosts.tables import compiled
from termvis.soul_bios.context import State
from termvis.sources.screen import matcher
from termvis.sources.screen.general import words
from termvis.sources.screen.general.input_box import input_row, last_written
from termvis.sources.screen.general.menus import live_menu
from termvis.sources.screen.inner_window import InnerWindow
from termvis.sources.screen.regions import split

#: A shell's prompt that lasts this long was no half-drawn frame, and no line of a command's output.
PROMPT_LASTS_S = 1.0
#: A viewer or an editor may cover a host. After this long, it is taken to be gone.
COVERED_S = 60.0
#: Before the cursor: the end of any shell's prompt, or a usual one with a command typed behind it.
_SHELL_PROMPT = (
    r"(?:^|\S ?)(?:[$#]|(?<!\d)%) $|^\w{0,4}sh-[\d.]+[$#] "
    r"|^\S{0,40} ?\[?[\w.-]{1,40}@[\w.-]{1,80}[: ].{0,120}?[$#%>] "
)
#: Themed shells share these with hosts, so they count only on the last row.
_THEMED_PROMPT = r"(?:^|\s)[❯λ] $|^➜ |\bPS .{1,120}> $"
_SUSPENDED = r"^(?:\^Z)?(?:\[\d+\][ +-]+(?:\d+ )?(?:Stopped|suspended)|zsh: suspended|fish: Job \d+, .* has stopped)"
_BOX_ROW = rf" {{0,4}}(?:[{words.BORDERS}]|{words.PROMPT}(?: |$))"
#: vi, nano, Emacs and watch.
_VIEWER = r"^~$|\d,\d[\d-]* +(?:All|Top|Bot|\d+%)$|^ +GNU nano \d|^-[-U=:*%]{4,} ?F\d |^Every [\d.]+s: "
_AT_START = matcher.Circumstances(State.STARTING, inf, False)


def identify(screen: Screen, profiles: Profiles, takes_unknown: bool = True) -> Profile | None:
    """One host may quote another's signature, so its own input box or dialog tells most, and then its title."""
    if is_at_shell(screen):
        return None
    known = (pair for pair in profiles.signatures if takes_unknown or pair[0] != GENERIC)
    fitting = [(profiles[name], one) for name, one in known if _fits(one, screen)]
    fitting.sort(key=lambda pair: (pair[0].name == GENERIC, pair[1].title is None))
    own = (profile for profile, one in fitting if one.cursor_line or _is_drawn_by(screen, profile))
    # A title may be stale, so it does not vouch for a screen that is unlike its host's.
    alike = (profile for profile, one in fitting if (one.screen or not profile.input_boxes) and _is_an_agent(screen))
    return next(own, None) or next(alike, None)


def may_have_past(screen: Screen, profile: Profile) -> bool:
    """At the first sight of a host. What fills its screen may have pushed earlier failures off it."""
    is_full = 2 * sum(any(map(str.isalnum, line)) for line in screen.lines) > len(screen.lines)
    return is_full and not matcher.cue(profile, split(screen, "", profile), "blank")


def is_at_shell(screen: Screen) -> bool:
    typed = _before_cursor(screen)
    if compiled(_SHELL_PROMPT).search(typed) and not compiled(r"^\s*[│┃>❯›!*]|^  ").match(typed):
        return True
    return _is_at_the_end(screen) and bool(compiled(_THEMED_PROMPT).search(typed))


class ShownHost:
    """`name` is a profile's, or "" for none. The user may have `named` one, which holds until it has been and gone."""

    def __init__(self, profiles: Profiles, named: str = "", name: str = "") -> None:
        self._profiles, self._named = profiles, named
        self.name = name or named
        self.has_shown = bool(name)
        self.may_live_on = False  # suspended, covered or in a multiplexer: its going says nothing of its work
        self.due = inf  # when the same screen will mean that it has gone
        self.is_leaving = False  # a shell has the screen
        self._missing_since = self._prompt_since = inf
        self._window = ""  # of an inner tmux

    def see(self, window: InnerWindow, now: float, takes_unknown: bool) -> None:
        """With `takes_unknown`, an agent that has no profile counts too."""
        if self.has_shown and window.number and self._window and window.number != self._window:
            self.forget()  # whatever this other window shows, it is not the same session
        elif found := self._find(window.screen, takes_unknown):
            self._take(found.name)
            self._window, self.may_live_on = window.number or self._window, window.number is not None
        elif self.has_shown:
            self._miss(window.screen, now)

    def forget(self) -> None:
        self._take("")
        self._window = ""

    def _miss(self, screen: Screen, now: float) -> None:
        at_shell, profile = is_at_shell(screen), self._profiles.get(self.name, self._profiles[GENERIC])
        # One that prints line after line has nothing to show while it works.
        is_covered = bool(profile.input_boxes) or profile.name == GENERIC
        self._missing_since = min(self._missing_since, now) if is_covered else inf
        self._prompt_since = min(self._prompt_since, now) if at_shell else inf
        self.is_leaving = at_shell
        self.due = min(self._prompt_since + PROMPT_LASTS_S, self._missing_since + COVERED_S)
        if now >= self.due:
            above = "\n".join(screen.lines[max(0, screen.cursor_y - 3) : screen.cursor_y])
            self.forget()
            self.may_live_on |= not at_shell or bool(compiled(_SUSPENDED).search(above))

    def _find(self, screen: Screen, takes_unknown: bool) -> Profile | None:
        if (named := self._profiles.get(self._named)) and _shows(screen, named):
            return named
        if self.name and self.name == self._named:
            return None
        known = self._profiles.get(self.name)
        if known and not _shows(screen, known):
            known = None
        if known and known.name != GENERIC and any(_fits(one, screen) for one in known.signatures):
            return known
        return identify(screen, self._profiles, takes_unknown and not self.name) or known

    def _take(self, name: str) -> None:
        self.name, self.has_shown, self.is_leaving = name, bool(name), False
        self.due = self._missing_since = self._prompt_since = inf


def _shows(screen: Screen, profile: Profile) -> bool:
    asks = any(one.cursor_line and _fits(one, screen) for one in profile.signatures)
    return not is_at_shell(screen) and (asks or _is_drawn_by(screen, profile) or _is_an_agent(screen))


def _is_drawn_by(screen: Screen, profile: Profile) -> bool:
    """It shows this host's input box or dialog, and not a print of one."""
    if not profile.input_boxes or _is_only_text(screen):
        return False
    regions = split(screen._replace(title=""), "", profile)
    reading = None if "draft" in regions else matcher.read(profile, regions, _AT_START)
    return "draft" in regions or bool(reading and reading.matched)


def _is_an_agent(screen: Screen) -> bool:
    """It shows a live menu, or an input box with a prompt or a border."""
    if _is_only_text(screen):
        return False
    if (row := input_row(screen)) is not None:
        above = screen.lines[max(0, row - 1)]
        if compiled(_BOX_ROW).match(screen.lines[row]) or compiled(words.HORIZONTAL).search(above):
            return True
    return live_menu(screen) is not None


def _is_only_text(screen: Screen) -> bool:
    """The cursor rests below what was printed, and at a pager's prompt. An editor has rows of its own."""
    return _is_at_the_end(screen) or (screen.alternate and any(map(compiled(_VIEWER).search, screen.lines)))


def _fits(signature: Signature, screen: Screen) -> bool:
    return (
        (not signature.title or bool(compiled(signature.title).search(screen.title.removeprefix("[mosh] "))))
        and (not signature.cursor_line or bool(compiled(signature.cursor_line).search(_before_cursor(screen))))
        and (not signature.screen or bool(compiled(signature.screen).search("\n".join(screen.lines))))
    )


def _before_cursor(screen: Screen) -> str:
    return screen.lines[screen.cursor_y].ljust(screen.cursor_x)[: screen.cursor_x]


def _is_at_the_end(screen: Screen) -> bool:
    return screen.cursor_shown and screen.cursor_y >= last_written(screen)
