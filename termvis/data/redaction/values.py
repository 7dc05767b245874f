"""Whether a value can be a secret, and whether it looks like one with nothing else to go on."""

import re
from functools import cache

Span = tuple[int, int]
compiled = cache(re.compile)

#: No rule reads further into a value to judge it.
LONGEST_JUDGED = 300

_NAME = r"(?:[A-Z_][A-Z0-9_]*|[a-z_]+\d?|[A-Za-z][a-z]+(?:[A-Z][a-z]+)*|\d)(?!\w)"
_VARIABLE = rf"\$(?:\{{\{{.*|\{{[^{{}}]*\}}?|\(.*|env:\w+|{_NAME})"
_STANDS_IN = (
    rf"\\?(?:{_VARIABLE}[:/.@-]?)++\W*",
    r"`.*|\{\{.*|(?:[#]?\{[A-Za-z_][^{}]*\}?\W?)++",  # templates
    r"%[A-Z_]+%|%(?:\(\w+\))?[sdrvq](?:\\n)?|<[\w .-]*>?|<\(.*|\[[A-Za-z_ ]*\]?",
    r"(?:~|\.\.?|/[a-z]+|/Users|\$\{?\w+\}?)/[\w./@-]*|[A-Z]:\\.*",  # paths
    r"@?[\w./-]+\.(?:pem|key|crt|pub|json|txt|env|ya?ml|toml|ini|conf|p12|py|[jt]sx?|go|rs|rb|sh|md|gpg)",
    r"(?:env|file|fd):.*|(?:op|vault)://.*|arn:aws.*|id=[a-z_-]+(?:,.*)?|type=\w+,.*",  # where to fetch it
    r"[\W_]*|\.[*+].*|(?i:true|false|null|none|nil|undefined|yes|no|on|off|stdin|\[redacted\].*)",
)
_TECHNICAL = r"(?i)(?:sha|md|base|utf|oauth|aes|rsa|ed|[hre]s|x|v|u?int|float|python|pkcs|argon|ipv|pbkdf|scram)\d+\w?"
#: Words with which a message, a manual or a declaration goes on where a secret could stand.
_WORDS = """a an and are argument as at authentication be been bool boolean by bytes can cannot changed command could
    denied did do does empty error expected expired expires failed failure field flag for found from has have if in
    include incorrect instead int invalid is it may mismatch missing must needed never new no not now number object of
    ok omit on option optional or parameter passed permission please provided read rejected required requires reset
    revoked same-origin set should skipped still str string text that the this to too unable unauthorized unknown unset
    updated use used valid value varchar was weak when which will with without wrong you your any await bearer basic
    unbound variable write"""
_COMMON = frozenset(_WORDS.split())


def stands_in(value: str) -> bool:
    """A variable, a path, a placeholder or the like: it says where a secret is, or that there is none."""
    return bool(compiled("|".join(_STANDS_IN)).fullmatch(value[:LONGEST_JUDGED]))


def is_common_word(value: str) -> bool:
    return value.lower().rstrip(".,;:!?") in _COMMON


def is_commit_id(value: str) -> bool:
    return bool(compiled(r"[0-9a-f]{7,12}|[0-9a-f]{40}").fullmatch(value))


def looks_random(value: str) -> bool:
    """Unlike a word, a name in code, a number or a version."""
    value = value[:LONGEST_JUDGED]
    if compiled(r"[Tt]est[A-Z_]|<?https?:|.*\s").match(value):
        return False
    is_plain_name = compiled(r"[a-z0-9]+(?:[-_.:/][a-z0-9]+)+").fullmatch(value)
    for run in compiled(r"[A-Za-z0-9@!#$%*+]{6,}").findall(value):
        if compiled(_TECHNICAL).fullmatch(run) or run.isdigit() or (is_plain_name and len(run) < 8):
            continue
        if run != value and is_commit_id(run) and len(run) > 12:
            continue
        if compiled(r"\d").search(run) and compiled(r"[A-Za-z].*[A-Za-z]").search(run):
            return True
        if len(run) >= 12 and len(compiled(r"[a-z][A-Z]").findall(run)) * 5 > len(run):
            return True
    return False
