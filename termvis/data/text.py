"""Outside text, made safe to keep, show and send."""

import re
from collections.abc import Iterator
from functools import cache

REDACTED = "[redacted]"

_ESCAPES = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\x07\x1b]*(?:\x07|\x1b\\)?|[ -/]*[0-~])"
# Controls, the marks that reorder text, and surrogates, which cannot be encoded.
_UNPRINTABLE = "[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
_LINE_BREAK = r"(?<=[!-~])[ │┃\r]*\n[ │┃]*(?=[!-~])"
_LONG_WORD = 16
_TEST_NAME = r"\btest_\w+: $"  # `test_token: failed again` assigns nothing

#: Secrets that are known by their shape. One counts only at the start of a word.
_SHAPES = (
    r"[sr]k[-_](?:(?:proj|ant|live|test|or)[-_]|(?=[\w-]{0,80}[\dA-Z]))[\w-]{12,}",
    r"(?:AIza|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|pypi-|ya29\.|SG\.|whsec_|dop_v1_|GOCSPX-)[\w.-]{12,}",
    r"(?:hf_|npm_|gsk_|xai-|pplx-|shpat_)[A-Za-z0-9]{20,}",
    r"(?:AKIA|ASIA)[0-9A-Z]{12,}",
    r"eyJ[\w-]{8,}(?:\.[\w-]*){0,2}",
    r"-----BEGIN ?[A-Z ]{0,30}PRIVATE ?KEY[A-Z ]{0,10}-----[\s\S]*?(?:-----END [A-Z ]{0,40}-----|\Z)",
)
_NAME = (
    r"(?:passw(?:or)?d|passphrase|(?<![a-z])(?:pass|pwd|auth)|authorization|secret|token|credentials?|cookie"
    r"|(?:api|access|private|account|secret|signing|encryption|_)[_-]?key)"
)
_ASSIGN = r"""\\?["']?[ \t]*(?::[ \t]*(?:str|[Ss]tring)[ \t]*=|=>|:=|=(?!=)|:(?!:))[ \t]*"""
_VALUE = r"""(?P<secret>\\?"[^"\n]*"?|'[^'\n]*'?|[^\s"'│┃]+)"""
_CONDITION = "(?:not|missing|required|invalid|incorrect|wrong|expired|empty|unset|undefined|null|none|too|still)"
#: Secrets that are known by what stands before them, which stays.
_LABELLED = (
    r"://[^\s/:@]{0,200}:(?P<secret>[^\s/]{1,200})@",
    r"""(?i)\bcookie: ?(?P<secret>[^\s=]{1,80}=[^"'\n]*)""",
    r"hooks\.slack\.com/services/(?P<secret>\S+)",
    r"(?i)\b(?:bearer|authorization:\s*(?:basic|token))\s+(?P<secret>[\w.~+/=-]{8,})",
    # `test_token::case`, `token == 1` and go's `--- PASS: TestCart` assign nothing.
    rf"""(?i)(?<!--- )(?!(?<=tests )pass:|(?<=checks )pass:){_NAME}(?:[_-]\w{{1,20}}){{0,2}}{_ASSIGN}{_VALUE}""",
    rf"(?i)(?:--[\w-]{{0,30}}?{_NAME}|_secret_access_key)[ \t]+{_VALUE}",
    rf"(?i)\b(?:pass(?:word|phrase)|api key|token) is[ \t]+(?!{_CONDITION}[.,;:]?(?:\s|$)){_VALUE}",
    rf"\b(?:mysql\w*\b[^|;&\n]{{0,200}}? -p|sshpass -p ?|login\b[^|;&\n]{{0,200}}? -p ){_VALUE}",
    rf"\bcurl\b[^|;&\n]{{0,200}}? (?:-u|--user) ?[^\s:]{{1,200}}:{_VALUE}",
    r"\b(?:echo|printf) (?P<secret>[^|\n]{1,200}?) ?\| ?(?:sudo\b[^|;&\n]{0,20} -\w*S|[^|;&\n]{0,200}--password-stdin)",
    r"(?P<secret>(?:^[ │┃]*[A-Za-z0-9+/=]{1,80}[ │┃]*\n){1,100}+)[ │┃]*-----END [A-Z ]{0,30}PRIVATE KEY",
)


def without_escapes(text: str) -> str:
    return re.sub(_ESCAPES, "", text)


def printable(text: str) -> str:
    """One line that a terminal shows as text."""
    return " ".join(re.sub(_UNPRINTABLE, " ", without_escapes(text)).split())


def redact(text: str) -> str:
    """Without its secrets, also those that a screen has wrapped across lines. The lines stay."""
    spans = list(_secrets(text, range(len(text) + 1), text))
    if "\n" in text:
        # A break may stand between words or inside one, and one secret may have both kinds.
        for long_word in (0, _LONG_WORD, len(text)):
            spans += _secrets(*_unwrapped(text, long_word), text)
    pieces, done = [], 0
    for start, end in sorted(spans):
        if end > done:
            pieces += [text[done:start] + REDACTED] if start >= done else []
            pieces.append("\n" * text.count("\n", max(start, done), end))
            done = end
    return "".join(pieces) + text[done:]


def excerpt(text: str, limit: int = 200) -> str:
    """A short printable line with no secrets. All outside text passes through here as it enters."""
    # Redact before the cut, which could leave half a secret that no pattern knows.
    line = printable(redact(without_escapes(text[: limit * 10])))
    return line if len(line) <= limit else line[: limit - 1] + "…"


def _unwrapped(text: str, long_word: int) -> tuple[str, list[int]]:
    """With each line break as a space, or as nothing after a word of that length; and where each character was."""
    pieces, origin, done = [], list[int](), 0
    for found in re.finditer(_LINE_BREAK, text):
        row = text[done : found.start()]
        space = " " * (len(row.rpartition(" ")[2]) < long_word)
        pieces.append(row + space)
        origin += range(done, found.start() + len(space))
        done = found.end()
    return "".join(pieces) + text[done:], [*origin, *range(done, len(text) + 1)]


def _secrets(text: str, origin: range | list[int], original: str) -> Iterator[tuple[int, int]]:
    """Where they are in `original`, from which `text` was made by leaving characters out."""
    shapes, labelled = _patterns()
    at = 0
    while found := shapes.search(text, at):
        start, at = origin[found.start()], found.start() + 1
        if not original[start - 1 : start].isalnum() or not original[start - 1].isascii():
            yield start, origin[found.end() - 1] + 1
            at = found.end()
    for pattern in labelled:
        for found in pattern.finditer(text):
            if re.search(_TEST_NAME, text[max(0, found.start() - 80) : found.start("secret")]):
                continue
            yield origin[found.start("secret")], origin[found.end("secret") - 1] + 1


@cache
def _patterns() -> tuple[re.Pattern[str], list[re.Pattern[str]]]:
    return re.compile("|".join(_SHAPES)), [re.compile(pattern, re.MULTILINE) for pattern in _LABELLED]
