"""Write the files that follow from the code. With --check, fail if one is out of date."""

import json
import sys
from pathlib import Path

from termvis import wire
from termvis.soul_bios import SoulFrame

ROOT = Path(__file__).parent.parent


def schema(kind: type) -> str:
    return json.dumps(wire.json_schema(kind), indent=2, ensure_ascii=False) + "\n"


def generated() -> dict[str, str]:
    return {"schemas/soul-frame.schema.json": schema(SoulFrame)}


if __name__ == "__main__":
    for name, text in generated().items():
        path = ROOT / name
        if "--check" not in sys.argv:
            path.write_text(text, "utf-8")
        elif not path.exists() or path.read_text("utf-8") != text:
            sys.exit(f"{name} is out of date; run: .venv/bin/python scripts/generate.py")
