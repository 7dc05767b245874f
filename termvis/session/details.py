"""How things stand around the turns: the task, the plan, the usage and the place."""

from dataclasses import dataclass, replace

from termvis.session.report import Context, Detail, Folder, Hint, Limit, Plan, Quota, Title, Tree


@dataclass(frozen=True)
class Details:
    title: str = ""
    first_prompt: str = ""
    plan: Plan | None = None
    context: Context | None = None
    quota: Quota | None = None
    limit: Limit | None = None  # while it holds
    folder: str = ""  # if the host has said where it works
    hint: Hint | None = None
    root: str = ""  # of the work tree
    branch: str = ""

    def after(self, detail: Detail) -> "Details":
        match detail:
            case Title():
                return replace(self, title=detail.text)
            case Plan():
                return replace(self, plan=detail if detail.steps else None)
            case Context():
                return replace(self, context=detail)
            case Quota():
                return replace(self, quota=detail)
            case Limit():
                resets_at = detail.resets_at or (self.limit.resets_at if self.limit else None)
                return replace(self, limit=Limit(True, resets_at) if detail.holds else None)
            case Folder():
                return replace(self, folder=detail.path)
            case Hint():
                return replace(self, hint=detail)
            case Tree():
                return replace(self, root=detail.root, branch=detail.branch)

    def for_new_conversation(self) -> "Details":
        return replace(self, title="", first_prompt="", plan=None, context=None)
