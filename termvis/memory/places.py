"""Which file holds a folder's memory."""

import os
import re
from hashlib import sha256

from termvis.system import paths


def project_of(folder: str) -> str:
    """The enclosing git work tree, or else the folder."""
    at = folder = os.path.realpath(folder)
    while not os.path.exists(os.path.join(at, ".git")):
        if at == os.path.dirname(at):
            return folder
        at = os.path.dirname(at)
    return at


def database_of(folder: str, profile: str) -> str:
    project = project_of(folder)
    name = re.sub(r"[^\w-]+", "_", f"{os.path.basename(project)[:32]}-{profile[:32]}", flags=re.ASCII)
    digest = sha256(os.fsencode(f"{project}\0{profile}")).hexdigest()[:16]
    return os.path.join(paths.state_dir(), "memory", f"{name}-{digest}.db")
