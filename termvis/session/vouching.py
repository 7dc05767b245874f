"""Whether a check has passed since the code last changed."""

import posixpath
from collections.abc import Iterable
from enum import Enum, auto

from termvis.session.progress import Pass, Progress
from termvis.session.report import FileChange
from termvis.session.turn import Turn

#: A screen shows a command at most this long after it began.
SCREEN_LAG_S = 1.0
#: Commands that a host logs as ending this close together were one batch, and their own times are lost.
BATCH_S = 0.01


class Vouched(Enum):
    YES = auto()
    NO = auto()
    UNSURE = auto()


def is_code(path: str) -> bool:
    """Prose is not."""
    lower = path.lower()
    return not (lower.endswith((".md", ".rst")) or (lower.endswith(".txt") and "docs" in lower.split("/")[:-1]))


def changed_code(turn: Turn) -> dict[str, float]:
    """When each file of code was last changed in this turn: by the work tree, or else by the host's own reports."""
    edits = turn.progress.edits
    if turn.tree is None:
        return {path: at for path, at in edits if is_code(path)}
    files = code_among(turn, (*turn.tree.files, *turn.tree.touched))
    changed = {one.path: one.changed_at for one in files}
    return changed | {path: at for path, at in edits if is_code(path) and (turn.tree.is_cut or at > turn.tree_at)}


def code_among(turn: Turn, files: Iterable[FileChange]) -> list[FileChange]:
    checks = [
        (step.happening.began_at - (0 if step.happening.is_exact else SCREEN_LAG_S), step.happening.at)
        for step in turn.steps
        if (run := step.happening.run) and run.is_check and not run.may_write
    ]
    edited = {posixpath.basename(path) for path, _ in turn.progress.edits}

    def is_written_by_check(file: FileChange) -> bool:
        during_check = any(began <= file.changed_at <= ended for began, ended in checks)
        return file.is_untracked and during_check and posixpath.basename(file.path) not in edited

    return [file for file in files if is_code(file.path) and not is_written_by_check(file)]


def by_pass(turn: Turn, passed: Pass) -> Vouched:
    """Whether this pass came after the turn's last change to code."""
    changed_at = max(changed_code(turn).values(), default=0.0)
    happening, writer = passed.happening, passed.next_writer
    # What ran in the background, or in one batch with a writer, had work going on beside it.
    ran_alone = not any(
        happening.began_at < step.happening.began_at < happening.at - BATCH_S
        for step in turn.steps
        if step.happening.is_exact and (step.happening.run is None or step.happening.run.may_write)
    ) and (happening.began_at >= turn.began_at - SCREEN_LAG_S and not (writer and writer.at < happening.at + BATCH_S))
    if changed_at > (happening.at if passed.run.check_is_last and ran_alone else happening.began_at):
        return Vouched.NO
    may_have_written = writer is not None or (passed.run.may_write and not passed.run.check_is_last)
    if may_have_written and not _knows_tree(turn):
        return Vouched.UNSURE
    is_hazy = may_have_written and not happening.is_exact and changed_at > happening.began_at - SCREEN_LAG_S
    return Vouched.UNSURE if is_hazy else Vouched.YES


def overall(turn: Turn) -> Vouched:
    """Whether all that the session has changed has been vouched for."""
    progress = turn.progress
    if progress.vouching_pass:
        return by_pass(turn, progress.vouching_pass)
    if progress.owes_check or changed_code(turn):
        return Vouched.NO
    is_unsure = progress.may_owe_check or (progress.may_have_written and not _knows_tree(turn))
    return Vouched.UNSURE if is_unsure else Vouched.YES


def carried_over(turn: Turn) -> Progress:
    """What the next turn starts from."""
    progress, vouched = turn.progress, overall(turn)
    lost = [step.happening.run for step in turn.steps if step.happening.status == "running"]
    return Progress(
        progress.failures.new_turn(),
        progress.has_run_tests,
        (*progress.unsure, *(run for run in lost if run and run.is_check and turn.ending == "complete")),
        progress.has_gap or turn.leaves_gap,
        owes_check=vouched is Vouched.NO,
        may_owe_check=vouched is Vouched.UNSURE,
    )


def _knows_tree(turn: Turn) -> bool:
    """As it stood after the turn's last command."""
    last_step_at = turn.steps[-1].happening.at if turn.steps else 0.0
    return (
        turn.tree is not None
        and not turn.tree.is_cut
        and turn.tree_at >= min(last_step_at, turn.ended_at or last_step_at)
    )
