"""Does this pass cover that failure? Only if it ran that test or target again.

Throughout, `new` is the target of the later run, and `old` that of the failure.
"""

import re

from termvis.checks import paths
from termvis.checks.filters import picks
from termvis.checks.run import Run
from termvis.checks.selection import Target
from termvis.checks.tools import TOOLS


def covers(passed: Run, failed: Run, test: str = "") -> bool:
    """Whether `passed` ran this test of `failed` again or, with no name, all that had failed."""
    good = [part for part in passed.checks if part.ok and not part.ran_none]
    owner = next((part for part in failed.checks if test in part.failing), failed)
    return bool(owner.selection) and all(
        any(_holds(part, owner, old, test, passed.ok is True) for part in good)
        for old in (owner.selection[:1] if test else owner.selection)
    )


def runs_again(run: Run, earlier: Run, test: str = "", line_passed: bool = False) -> bool:
    """Whether one check's selection holds that test or target, however it ended."""
    return bool(earlier.selection) and all(_holds(run, earlier, old, test, line_passed) for old in earlier.selection)


def same_place(one: Run, other: Run) -> bool:
    """Whether a test of one name is the same test in both runs, under the same conditions."""
    # A workspace's member is reached from its own folder or from above, and a name alone could be another member's.
    has_same_error = one.culprit == other.culprit and " - " in one.culprit
    has_same_tally = len(one.failing) > 1 and one.counts == other.counts  # in parallel, they fail in any order
    is_alike = set(one.failing) == set(other.failing) and (has_same_error or has_same_tally)

    def is_same(new: Target, old: Target) -> bool:
        if not paths.same_folder(new, old):
            return is_alike and paths.are_nested(new, old)
        return new.packages == old.packages or (is_alike and not (new.packages and old.packages))

    return any(is_same(new, old) and _same_conditions(new, old) for new in one.selection for old in other.selection)


def _holds(run: Run, earlier: Run, old: Target, test: str, line_passed: bool) -> bool:
    if not run.selection:
        return False
    new = run.selection[0]
    if new.cut or not new.tool:
        return _looks_the_same(run, earlier, new, old)
    if not (_same_conditions(new, old) and _same_program(run, earlier, new, old, line_passed)):
        return False
    if not (test or earlier.failing or set(old.gates) <= set(new.gates)):
        return False  # it may be the gate that failed
    only_built = earlier.kind == "build" and run.kind == "tests"  # whichever tests it picks, it builds the same
    return (only_built or _leaves_in(run, new, old, test)) and paths.holds(new, old, test, run.kind == "tests")


def _looks_the_same(run: Run, earlier: Run, new: Target, old: Target) -> bool:
    """For a pass whose command was not seen, or not all of it."""
    if run.kind != earlier.kind or (new.runner and old.runner and new.runner != old.runner):
        return False
    if not (new.tool or new.cut or old.tool or old.cut):  # as signals from outside may be
        return run.total is None or run.total >= (earlier.total or 0)
    return new.cut in ("", old.cut) and bool(run.total) and run.total == earlier.total and paths.same_folder(new, old)


def _same_conditions(new: Target, old: Target) -> bool:
    # The settings of an unknown program are just its arguments.
    are_comparable = new.tool == old.tool or all(one.tool in TOOLS or one.script for one in (new, old))
    has_settings = new.settings == old.settings or bool(old.cut) or not are_comparable
    return new.variables == old.variables and set(old.stricter) <= set(new.stricter) and has_settings


def _same_program(run: Run, earlier: Run, new: Target, old: Target, line_passed: bool) -> bool:
    if new.tool == old.tool and _has_scripts(new, old):
        # A script that stopped at its linter has not run its tests.
        return line_passed or old.runner in (new.runner, "", "make")
    includes = TOOLS[new.tool].includes.split(", ") if new.tool in TOOLS else []
    if old.tool in includes and old.tool:
        return True
    if (new.tool in TOOLS and old.tool in TOOLS) or old.runner in ("", "make"):
        return False
    if old.runner not in (new.runner, *includes) or run.kind not in (earlier.kind, "tests"):
        return False
    return _same_behind_script(run, earlier, new, old)


def _has_scripts(new: Target, old: Target) -> bool:
    if new.tool == "tox" and not new.script:
        return bool(re.fullmatch(r"(?:py[\d.]*)?", old.script))
    return new.script == old.script or (bool(old.script) and set(old.script.split()) <= set(new.script.split()))


def _same_behind_script(run: Run, earlier: Run, new: Target, old: Target) -> bool:
    """One runner printed both summaries, but a script may have chosen tests and options that do not show."""
    if run.kind != "tests":
        return new.tool in TOOLS or not new.settings
    if earlier.counts.get("passed") and not (
        earlier.counts.get("failed") or earlier.counts.get("errors") or earlier.failing
    ):
        return False  # its tests passed, and something else in the script failed
    if new.tool == old.tool and new.tool in ("tox", "nox"):
        return False  # the same tests, in another environment
    if run.total and run.total == earlier.total:
        return True
    shows_choice = new.tool in TOOLS or new.paths or new.names
    is_known = shows_choice or (bool(new.script) and (run.total or 0) >= (earlier.total or 0))
    return bool(is_known) and new.has_usual_script and old.has_usual_script


def _leaves_in(run: Run, new: Target, old: Target, test: str) -> bool:
    """Whether the new run's filters let through what had failed."""
    if not set(new.narrows) <= set(old.narrows):
        return False
    if new.last_failed and not (test or old.last_failed):
        return False
    if new.names:
        return new.names == old.names or bool(test and picks(new.runner, new.names, test))
    # The project's own settings may leave out what `-m slow` had asked for.
    return not run.counts.get("deselected") or bool(new.last_failed) or new.narrows == old.narrows
