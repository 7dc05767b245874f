"""The answer to `host.diff`: what the latest turn has changed."""

from base64 import b64encode

from termvis.data.text import excerpt
from termvis.data.wire import Json
from termvis.sources.work_tree.comparison import Change
from termvis.sources.work_tree.contents import ABSENT
from termvis.sources.work_tree.source import WorkTreeSource
from termvis.system import children


async def turn_diff(source: WorkTreeSource) -> Json:
    await (source.look() if source.session.is_under_way else source.settled())
    turn, follower = source.session.turn, source.follower
    if turn is None:
        return {"files": [], "notes": ["The host has had no turn yet."]}
    if follower is None or turn.tree is None:
        files = [{"path": excerpt(path, 1000), "note": "edited"} for path in sorted(dict(turn.progress.edits))]
        return {"files": files, "notes": [*source.notes(), *["It has reported none in its latest turn."] * (not files)]}
    notes = ["Not all of the turn's changes could be listed."] * turn.tree.is_cut
    if not (changes := follower.changes(turn)):
        return {"files": [], "notes": notes or ["The latest turn has changed no file."]}
    question = [{"path": follower.name(change)} | _sides(change) for change in changes]
    return {"files": await children.ask("termvis.sources.work_tree.unified", question), "notes": notes}


def _sides(change: Change) -> Json:
    before, after = change.before, change.after
    if before.packed is not None and after.packed is not None:
        sides = {"before": before, "after": after}
        return {name: None if one is ABSENT else b64encode(one.packed or b"").decode() for name, one in sides.items()}
    what = "added" if before is ABSENT else "deleted" if after is ABSENT else "changed"
    if change.difference.path.endswith(b"/"):
        return {"note": f"a repository was {what}"}
    if before.is_binary or after.is_binary:
        return {"note": f"a binary file was {what}"}
    return {"note": f"{what}; too big to show, or its contents were not kept"}
