"""Outside text, made safe to keep, show and send."""

import re

REDACTED = "[redacted]"

_ESCAPES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\x07\x1b]*(?:\x07|\x1b\\)?|[ -/]*[0-~])")
# Controls, the marks that reorder text, and surrogates, which cannot be encoded.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

_NAME = (
    r"(?:passw(?:or)?d|passphrase|(?<![a-z])(?:pass|pwd)|secret|token|credentials?|(?:api|access|private|_)[_-]?key)"
)
_VALUE = r"""(?:"[^"\n]*"?|'[^'\n]*'?|[^\s"']+)"""
# What the group `keep` matches stays, so that the reader can tell what was removed.
_SECRETS = (
    r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----[\s\S]*?(?:-----END [A-Z ]*-----|\Z)",
    r"\b[sr]k[-_](?=[\w-]*\d)[\w-]{16,}",
    r"\b(?:AIza|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|hf_|npm_|pypi-|ya29\.|SG\.)[\w.-]{16,}",
    r"\b(?:AKIA|ASIA)[0-9A-Z]{12,}",
    r"\beyJ[\w-]{8,}(?:\.[\w-]*){0,2}",
    r"(?P<keep>://[^\s/:@]{0,200}:)[^\s/]{1,200}(?=@)",
    r"(?P<keep>hooks\.slack\.com/services/)\S+",
    r"(?i)(?P<keep>\b(?:bearer|authorization:\s*(?:basic|token))\s+)[\w.~+/=-]{8,}",
    rf"""(?i)(?P<keep>{_NAME}(?:[_-]\w{{1,20}})?["']?[ \t]*(?:=|:(?!:))[ \t]*){_VALUE}""",
    rf"(?i)(?P<keep>--[\w-]{{0,30}}?{_NAME}[ \t]+|\bpass(?:word|phrase) is[ \t]+){_VALUE}",
    rf"(?P<keep>\b(?:mysql\w*\b[^|;&\n]{{0,200}}? -p|sshpass -p ?)){_VALUE}",
    rf"(?P<keep>\b(?:curl\b[^|;&\n]{{0,200}}? (?:-u|--user) ?[^\s:]+:)){_VALUE}",
)


def without_escapes(text: str) -> str:
    return _ESCAPES.sub("", text)


def printable(text: str) -> str:
    """One line that a terminal shows as text."""
    return " ".join(_UNPRINTABLE.sub(" ", without_escapes(text)).split())


def redact(text: str) -> str:
    for pattern in _SECRETS:
        text = re.sub(pattern, lambda found: found.groupdict().get("keep", "") + REDACTED, text)
    return text


def excerpt(text: str, limit: int = 200) -> str:
    """A short printable line with no secrets. All outside text passes through here as it enters."""
    # Redact before the cut, which could leave half a secret that no pattern knows.
    line = printable(redact(without_escapes(text[: limit * 10])))
    return line if len(line) <= limit else line[: limit - 1] + "…"
