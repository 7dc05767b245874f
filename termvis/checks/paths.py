"""Whether the folder, packages and paths of a later run (`new`) take in those of an earlier one (`old`)."""

import re

from termvis.checks.selection import Target, within
from termvis.checks.tools import TOOLS

#: Asked for no package, these run every one.
_RUN_ALL_PACKAGES = ("maven", "gradle", "playwright", "vitest", "jest")
#: These take any part of a file's path for the file.
_MATCH_PATHS = ("jest", "vitest", "playwright", "bun")


def same_folder(new: Target, old: Target) -> bool:
    return len(set(_folders(new, old))) == 1


def are_nested(new: Target, old: Target) -> bool:
    """Whether one ran in a folder below the other's, as a workspace's member is."""
    ours, theirs = _folders(new, old)
    return ours != theirs and (_is_under(ours, theirs) or _is_under(theirs, ours))


def holds(new: Target, old: Target, test: str, is_tests: bool) -> bool:
    ours, theirs = _folders(new, old)
    if new.packages != old.packages:
        if _is_package(new.packages, ours, old, theirs) or _is_package(old.packages, theirs, new, ours):
            ours = theirs
        elif not _holds_packages(new, old):
            return False
    if new.runner == "go":
        return _holds_go_packages(new, ours, old, theirs, test)
    # A run from further up may be another project's, unless it names the path or asks for every package.
    if not new.paths and not _is_under(ours, theirs) and "*" not in new.packages:
        return False
    roots = [within(ours, path) for path in new.paths or ["."]]
    if all(any(_is_under(within(theirs, path), root) for root in roots) for path in old.paths or ["."]):
        return True
    file = test.partition("::")[0]
    if re.search(r"\.\w+$", file) and ("::" in test or "/" in file or file.endswith(".py")):
        matches = new.runner in _MATCH_PATHS and ours == theirs and any(path in file for path in new.paths)
        return matches or any(_is_under(within(theirs, test), root) for root in roots)
    modules = [path.removesuffix(".py").strip("./").replace("/", ".") for path in new.paths]
    in_module = new.runner == "unittest" and any(f"{test}.".startswith(f"{module}.") for module in modules)
    return ours == theirs and (in_module or (is_tests and new.has_usual_paths and not old.paths))


def _folders(new: Target, old: Target) -> tuple[str, str]:
    """Where each ran. A line whose start is not known is taken to have begun where the other did."""
    ours, theirs = (within(one.start or new.start or old.start or ".", one.folder) for one in (new, old))
    for known, unknown, folder in ((new, old, ours), (old, new, theirs)):
        # The unknown start may be what leads to the other's folder: `cd api` beside `cd /shop/api`.
        leads_there = folder.endswith(f"/{unknown.folder}") or (unknown.folder == "." and not known.start)
        if not unknown.start and folder.startswith(("/", "~", "$")) and leads_there:
            return folder, folder
    return ours, theirs


def _is_under(path: str, root: str) -> bool:
    if root == ".":
        return not path.startswith(("/", "..", "~", "$"))
    return path == root or path.startswith((f"{root.rstrip('/')}/", f"{root}::", f"{root}[", f"{root}:"))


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
    roots, wanted = (
        [within(folder, path) for path in one.paths or ["." if one.tool in TOOLS else "..."]]
        for one, folder in ((new, ours), (old, theirs))
    )
    trees = [root[:-4] or "." for root in roots if root.endswith("...")]
    if all(path in roots or any(_is_under(path, tree) for tree in trees) for path in wanted):
        return True
    package = f"/{test.partition('::')[0]}/" if "::" in test else ""
    below = [root.removeprefix(f"{theirs}/") for root in roots if _is_under(root, theirs) and root != theirs]
    return any(f"/{path[:-3]}" in package if path.endswith("/...") else package.endswith(f"/{path}/") for path in below)
