"""Whether a test stopped failing because it no longer runs. `failed` has the runs in which it failed."""

from collections.abc import Sequence

from termvis.checks.covers import covers, runs_again
from termvis.checks.run import Run

#: These count the tests that a filter leaves out as skipped.
_SKIP_FILTERED = ("jest", "vitest", "node", "cargo")


def is_weaker(run: Run, failed: Sequence[Run]) -> bool:
    """Fewer tests in a selection that is no narrower, or more of them skipped in one that is no wider."""
    return run.kind == "tests" and any(_has_fewer(run, old) or _skips_more(run, old) for old in failed)


def _has_fewer(run: Run, old: Run) -> bool:
    is_counted = run.total is not None and old.total is not None and not _skips_by_filter(run, old)
    return is_counted and (run.total or 0) < (old.total or 0) and runs_again(run, old)


def _skips_more(run: Run, old: Run) -> bool:
    if run.total is None or old.total is None or _skips_by_filter(run, old):
        return False
    if old.stopped_early and run.total > old.total:
        return False  # it never met the tests that are always skipped
    return run.counts.get("skipped", 0) > old.counts.get("skipped", 0) and runs_again(old, run)


def _skips_by_filter(run: Run, old: Run) -> bool:
    return (
        run.runner in _SKIP_FILTERED
        and run.selection[0].names != old.selection[0].names
        and bool(run.selection[0].names)
    )


def is_whole_rerun(run: Run, failed: Sequence[Run]) -> bool:
    return run.ok is not None and all(runs_again(run, old) for old in failed)


def runs_lost_test(run: Run, test: str, failed: Sequence[Run]) -> bool:
    """Whether a test that had been skipped or deleted is seen to run again."""
    if test in run.failing:
        return True
    if run.total is None or not covers(run, failed[0], test):
        return False
    skipped = run.counts.get("skipped", 0)
    if test and not skipped and any(test.endswith(word) for word in (*run.selection[0].names, *run.selection[0].paths)):
        return True
    is_restored = any(skipped <= old.counts.get("skipped", 0) and runs_again(run, old) for old in failed)
    return is_restored and not is_weaker(run, failed)
