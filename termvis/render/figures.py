"""Small pictures of a host's work that the rail and the board share: its plan, its context and its changes."""

from termvis.data.review import Changes, ContextUse, PlanProgress
from termvis.render.terminal.cells import Line, blank, cut_start, fit
from termvis.render.terminal.themes import Styles
from termvis.render.words.phrases import text

_MOST_DOTS = 6


def plan_steps(styles: Styles, plan: PlanProgress, is_unfinished: bool) -> Line:
    """The plan has at least one step."""
    ink, style, dots = styles.ink, "warn" if is_unfinished else "accent", min(plan.total, _MOST_DOTS)
    done = plan.done * dots // plan.total
    return ink("●" * done, style) + ink("·" * (dots - done), "muted") + ink(f" {plan.done}/{plan.total}", style)


def context_used(context: ContextUse) -> str:
    """A percentage, or where the window's size is not known, a count of tokens."""
    if context.window:
        return f"{context.tokens * 100 // context.window}%"
    return f"{round(context.tokens / 1000)}k" if context.tokens >= 1000 else str(context.tokens)


def file_row(styles: Styles, changes: Changes, at: int, width: int) -> Line:
    counts = line_counts(styles, *changes.lines[at]) if at < len(changes.lines) else ()
    name = cut_start(path(styles, changes.files[at]), max(8, width - len(counts) - 3))
    return fit(styles.ink("± ", "accent") + name, width, counts)


def path(styles: Styles, name: str) -> Line:
    folder, slash, file = text(name).rpartition("/")
    return styles.ink(folder + slash, "muted") + styles.ink(file, "text")


def line_counts(styles: Styles, added: int | None, removed: int | None) -> Line:
    """Not in green and red, which are for good and bad news."""
    plus = styles.ink(f"+{added}" if added else "", "accent")
    minus = styles.ink(f"−{removed}" if removed else "", "dream")
    return plus + blank(bool(plus and minus)) + minus
