"""Does this pass cover that failure? Only if it ran that test or target again."""

import re

from termvis.checks.filters import picks
from termvis.checks.run import Run
from termvis.checks.selection import Target, within
from termvis.checks.tools import TOOLS

#: Asked for no package, these run every one.
_RUN_ALL_PACKAGES = ("maven", "gradle", "playwright", "vitest", "jest")
#: These take any part of a file's path for the file.
_MATCH_PATHS = ("jest", "vitest", "playwright", "bun")


def covers(passed: Run, failed: Run, test: str = "") -> bool:
    """Whether `passed` ran this test of `failed` again or, with no name, all that had failed."""
    good = [part for part in passed.checks if part.ok and not (part.kind == "tests" and ran_none(part))]
    owner = next((part for part in failed.checks if test in part.failing), failed)
    return bool(owner.selection) and all(
        any(_holds(part, owner, target, test, passed.ok is True) for part in good)
        for target in (owner.selection[:1] if test else owner.selection)
    )


def runs_again(run: Run, earlier: Run, test: str = "", passed_whole: bool = False) -> bool:
    """Whether one check's selection holds that test or target, however it ended."""
    return bool(earlier.selection) and all(_holds(run, earlier, one, test, passed_whole) for one in earlier.selection)


def ran_none(run: Run) -> bool:
    return run.total is not None and not run.counts.get("passed") and not run.counts.get("failed")


def same_place(one: Run, other: Run) -> bool:
    """Whether a test of one name is the same test in both runs, under the same conditions."""
    return any(
        _same_folder(new, old) and _same_conditions(new, old) and new.packages == old.packages
        for new in one.selection
        for old in other.selection
    )


def _holds(run: Run, earlier: Run, old: Target, test: str, passed_whole: bool) -> bool:
    if not run.selection:
        return False
    new = run.selection[0]
    if new.cut or not new.tool:
        # What it selected was not seen, so it must look like the same run.
        is_alike = (new.cut, new.variables) == (old.cut, old.variables) or not new.cut
        is_alike = (
            is_alike and run.kind == earlier.kind and (new.runner == old.runner or not (new.runner and old.runner))
        )
        if new.tool or old.tool or new.cut:
            return is_alike and bool(run.total) and run.total == earlier.total and _same_folder(new, old)
        return is_alike and (run.total or 0) >= (earlier.total or 0) * (run.total is not None)
    if not (_same_conditions(new, old) and _same_program(run, earlier, new, old, passed_whole)):
        return False
    if not set(new.narrows) <= set(old.narrows) or not set(old.stricter) <= set(new.stricter):
        return False
    if not test and not (set(old.gates) <= set(new.gates) or earlier.failing):
        return False
    if run.counts.get("deselected") and not new.names and not new.last_failed and new.narrows != old.narrows:
        return False  # the project's own settings leave out what the failing run asked for
    if new.last_failed and not (test or old.last_failed):
        return False
    if new.names and new.names != old.names and not (test and picks(new.runner, new.names, test)):
        return False
    return _holds_paths(new, old, test, run.kind == "tests")


def _same_conditions(new: Target, old: Target) -> bool:
    is_unknown_program = not all(one.tool in TOOLS or one.script for one in (new, old)) and new.tool != old.tool
    return new.variables == old.variables and (new.settings == old.settings or bool(old.cut) or is_unknown_program)


def _same_program(run: Run, earlier: Run, new: Target, old: Target, passed_whole: bool) -> bool:
    if new.tool == old.tool and (
        new.script == old.script or (set(old.script.split()) <= set(new.script.split()) > set() and bool(old.script))
    ):
        # A script that stopped at its linter has not run its tests.
        return passed_whole or new.runner == old.runner or not old.runner or old.runner == "make"
    if new.tool in TOOLS and (old.tool in TOOLS or old.tool == "cargo run"):
        return old.tool in TOOLS[new.tool].includes.split(", ")
    if not new.runner or new.runner != old.runner or new.runner == "make":
        return False
    if run.kind != earlier.kind and run.kind != "tests":
        return False
    # One of the two is a script, which may choose tests in a way that does not show.
    if run.total and run.total == earlier.total:
        return True
    if new.tool not in TOOLS and (run.total or 0) < (earlier.total or 0) and not (new.paths or new.names):
        return False
    if run.kind != "tests":
        return True
    is_known = new.tool in TOOLS or bool(new.script) or not new.settings
    return is_known and new.has_usual_script and old.has_usual_script


def _folders(new: Target, old: Target) -> tuple[str, str]:
    """Where each ran. A line whose start is not known is taken to have begun where the other did."""
    ours, theirs = (within(one.start or new.start or old.start or ".", one.folder) for one in (new, old))
    for known, unknown, folder in ((new, old, ours), (old, new, theirs)):
        # The unknown start may be what leads to the other's folder: `cd api` beside `cd /shop/api`.
        leads_there = folder.endswith(f"/{unknown.folder}") or (unknown.folder == "." and not known.start)
        if not unknown.start and folder.startswith(("/", "~", "$")) and leads_there:
            return folder, folder
    return ours, theirs


def _same_folder(new: Target, old: Target) -> bool:
    return len(set(_folders(new, old))) == 1


def _is_under(path: str, root: str) -> bool:
    if root == ".":
        return not path.startswith(("/", "..", "~", "$"))
    return path == root or path.startswith((f"{root.rstrip('/')}/", f"{root}::", f"{root}["))


def _holds_paths(new: Target, old: Target, test: str, is_tests: bool) -> bool:
    ours, theirs = _folders(new, old)
    if new.packages != old.packages:
        if _is_package(new.packages, ours, old, theirs) or _is_package(old.packages, theirs, new, ours):
            ours = theirs
        elif not _holds_packages(new, old):
            return False
    if new.runner == "go":
        return _holds_go_packages(new, ours, old, theirs, test)
    if ours == theirs and (
        new.paths == old.paths or (is_tests and new.has_usual_paths and not old.paths and "/" not in test)
    ):
        return True
    if old.cut and not test:
        return ours == theirs and new.has_usual_paths
    # A run from further up may be another project's, unless it names the path.
    if not new.paths and not _is_under(ours, theirs):
        return False
    roots = [within(ours, path) for path in new.paths or ["."]]
    file = test.partition("::")[0]
    if re.search(r"\.\w+$", file) and ("::" in test or "/" in file or file.endswith(".py")):
        if new.runner in _MATCH_PATHS and ours == theirs and any(path in file for path in new.paths):
            return True
        if any(_is_under(within(theirs, test), root) for root in roots):
            return True
    if new.runner == "unittest" and ours == theirs and test:
        modules = (path.removesuffix(".py").strip("./").replace("/", ".") for path in new.paths)
        if any(f"{test}.".startswith(f"{module}.") for module in modules):
            return True
    return all(any(_is_under(within(theirs, path), root) for root in roots) for path in old.paths or ["."])


def _is_package(packages: tuple[str, ...], above: str, other: Target, folder: str) -> bool:
    """Whether `--filter api` is the `cd packages/api` of the other."""
    names = [name.rstrip("/").rpartition("/")[2] for name in packages]
    return not other.packages and _is_under(folder, above) and names == [folder.rpartition("/")[2]]


def _holds_packages(new: Target, old: Target) -> bool:
    if "*" in new.packages or (not new.packages and new.tool in TOOLS and new.runner in _RUN_ALL_PACKAGES):
        return True
    return bool(old.packages) and set(old.packages) <= set(new.packages)


def _holds_go_packages(new: Target, ours: str, old: Target, theirs: str, test: str) -> bool:
    """In Go a folder is one package, and only `...` takes in those below it."""
    if new.tool not in TOOLS:
        return ours == theirs
    roots = [within(ours, path) for path in new.paths or ["."]]
    wanted = [within(theirs, path) for path in old.paths or ["." if old.tool in TOOLS else "..."]]
    if all(
        any(path == root or (root.endswith("...") and _is_under(path, root[:-4] or ".")) for root in roots)
        for path in wanted
    ):
        return True
    package = f"/{test.partition('::')[0]}/" if "::" in test else ""
    below = [root.removeprefix(f"{theirs}/") for root in roots if _is_under(root, theirs) and root != theirs]
    return any(f"/{path[:-3]}" in package if path.endswith("/...") else package.endswith(f"/{path}/") for path in below)
