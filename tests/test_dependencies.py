import ast
import re
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent
MODULES = {"chafa.py": "chafa", "pillow": "PIL", "resvg-py": "resvg_py"}
#: The MCP SDK and pydantic are built on these. cryptography is named only to hold its version back.
INDIRECT = {"anyio", "pydantic_core", "cryptography"}


def imported():
    for path in (ROOT / "termvis").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.module


def test_termvis_imports_all_that_it_installs_and_nothing_else():
    """Where the tests run, the development tools would hide a missing one."""
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    names = [re.match(r"[\w.-]+", requirement)[0] for requirement in listed]
    used = {module.partition(".")[0] for module in imported()} - {"termvis", *sys.stdlib_module_names}
    assert used - INDIRECT == {MODULES.get(name, name) for name in names} - INDIRECT
