"""Secrets that follow a telling name: in assignments, headers, options, URLs' parameters, calls and sentences."""

import re
from collections.abc import Iterator

from termvis.data.redaction.names import STEMS, Secrecy, secrecy
from termvis.data.redaction.values import (
    LONGEST_JUDGED,
    Span,
    compiled,
    is_commit_id,
    is_common_word,
    looks_random,
    stands_in,
)

_LONGEST_NAME = 80
_CLOSE = r"""(?:\\{0,3}["'`]|\*\*|\[\w{0,20}\])?"""
_GAP = r"[ \t]{0,40}"
_TYPE = r"&?(?:'static )?[A-Za-z][\w\[\]<>.]{1,30}(?: \| \w{1,10})?"
#: What may stand between a name and its value. The first that fits decides.
_LINKS = {
    "entry": rf"""{_CLOSE}[\s,]{{1,40}}(?:--|["']|Parameter)?[Vv]alue(?:["']?[:=] ?|(?<=--value) )""",
    "compares": rf"{_CLOSE}[\])]? ?(?:[=!]==?|\|\||\?\?| or|\)?\.to(?:Be|Equal)\() ?(?=b?[\"'])",
    "equals": r"(?:\]|\[\w{0,20}\])?(?:=(?![=>~ ])|:[-=](?=[^\s}]{1,200}\}))",
    "assigns": rf"{_CLOSE}\]?(?:(?:: ?{_TYPE}| string)(?= =))?{_GAP}(?:=>|[:?|]{{0,2}}=(?![=~])|<-){_GAP}",
    "colon": rf"{_CLOSE} ?:(?:\*\*)?(?:[ \t]{{1,40}}|(?=\\{{0,3}}[\"']))",
    "joined": r"\"?:(?![:?+])",
    "element": r">(?=[^<\n]{1,300}</)",
    "argument": r"""\\?["'], ?(?=b?\\?["'])""",
    "call": r"""(?:["']\)\.(?:fill|type|send_?[kK]eys))?\((?=b?\\?["'])""",
    "is": rf"{_CLOSE} (?:(?:(?:is|was) )?set to|is|was|of(?= [\"'`])):? ",
    "space": r"(?:[\"'](?= [\"']))?[ \t]{1,40}(?:\\\n[ \t]{0,40})?(?!-)",
}
_LINK = "|".join(f"(?P<{name}>{pattern})" for name, pattern in _LINKS.items())
#: Where none of those leads to a secret: `API key provided: ...`
_LATER = r"(?P<later>(?: [^\s:]{1,40}){1,4}(?<! id)(?<! ID)(?<!name): )"
#: What may stand before a string's quote, such as `b` or `SecretStr(`.
_OPENING = (
    r"(?P<wrapper>(?:(?:new )?[\w.:!\[\]]{0,40}\(|\[){0,3})"
    r"""(?:[bBrRuUfNE@$]{1,2})?(?P<quote>\\{0,3}["']|(?<!=)`)"""
)
_DEFAULT = r"""["']?\$\{\w{1,80}:?[-=](?P<value>[^}\n]{1,200})\}"""
#: What ends a value without quotes: the next command, which must stay in view, or the next setting.
_NEXT = r"&&|\|\||\$\(.{0,80} |[;|&][a-z./]{0,40}\s|,[\w.]{1,40}=\w"
_CALL = r"[A-Za-z_][\w.]*\([\w.]*(?:[)(,\[]|$)"
_LOOKUP = r"(?i)get|env|read|load|input|fetch|conf|prompt|ask|require|open|find|pop|field|column|join|split"
_EXPRESSION = r"[&*!]?[A-Za-z_]\w*(?:[(\[<]|(?:(?:\??\.|::|->)[A-Za-z_]+)+(?:[(\[!]|$))|[({\[]"
_SETTER = r"(?:\b(?:set|setx|setenv|config|ENV)(?: --?[a-zA-Z]{1,10})?|\blogin \S{1,60}) \S{0,60}$"


def find(text: str, lowered: str) -> Iterator[Span]:
    at = 0
    while stem := compiled(STEMS).search(lowered, at):
        backwards = lowered[max(at, stem.start() - _LONGEST_NAME) : stem.start()][::-1]
        start, at = stem.start() - _run(r"[\w.-]*", backwards, 0), _run(r"[\w.-]*", lowered, stem.end())
        if at - start > _LONGEST_NAME or not (link := compiled(_LINK).match(text, at)):
            continue
        name, before = text[start:at], text[max(0, start - _LONGEST_NAME) : start]
        if not (level := secrecy(name)):
            continue
        span = _value(text, name, level, before, link)
        if not span and (link := compiled(_LATER).match(text, at)):
            span = _value(text, name, level, before, link)
        if span:
            yield span
            at = span[1]


def _run(pattern: str, text: str, at: int, end: int | None = None) -> int:
    found = compiled(pattern).match(text, at, len(text) if end is None else end)
    return found.end() if found else at


def _value(text: str, name: str, level: Secrecy, before: str, link: re.Match[str]) -> Span | None:
    kind, at = link.lastgroup or "", link.end()
    if _labels_nothing(name, level, before, kind):
        return None
    if level > Secrecy.MAYBE and (default := compiled(_DEFAULT).match(text, at)):
        return None if stands_in(default["value"]) else default.span("value")
    opening = compiled(_OPENING).match(text, at)
    if opening and (compiled(_LOOKUP).search(opening["wrapper"]) or _closes(opening, before, text)):
        return None
    if opening and name == "auth" and opening["wrapper"]:
        return None  # a user's name comes first; `shapes` finds the password
    is_certain = _is_certain(name, level, before, kind, bool(opening))
    start = opening.end() if opening else at
    if kind not in ("space", "is", "later") and (header := compiled(r"(?i)(?:authorization|cookie)$").search(name)):
        quote = opening["quote"] if opening else before[-1:]
        if span := _header(text, header[0].lower(), start, quote if quote[-1:] in "\"'" else ""):
            return span if span[0] < span[1] else None
    body = _inside(opening["quote"]) if opening else _bare(name, before, kind)
    end = _run(body, text, start, start + LONGEST_JUDGED)
    is_long = end == start + LONGEST_JUDGED
    if not opening:
        end = start + len(_without_closers(text[start:end], kind, before))
    value = text[start:end]
    if stands_in(value) or not (is_certain or looks_random(value)):
        return None
    if (level <= Secrecy.LIKELY and is_common_word(value)) or (
        not is_certain and kind != "equals" and is_commit_id(value)
    ):
        return None
    if not opening and not _is_literal(value, name, kind, before, text[end : end + 2].strip()[:1] in (",", "}")):
        return None
    return start, _run(body, text, start) if is_long else end


def _labels_nothing(name: str, level: Secrecy, before: str, kind: str) -> bool:
    if name.lstrip("-") == "secret" and compiled(r"\b(?:secrets|pulumi|kubectl) ").search(before):
        return True  # these tools call a secret by its name
    if before[-1:] == "[" and kind == "assigns":
        return True  # `handlers[token] = ...`
    if kind == "argument":  # and not merely the next of a list
        return not (name.startswith("-") or compiled(r"""\( ?\\?["']#?$""").search(before))
    if kind == "space":
        return level == Secrecy.MAYBE and name in ("key", "session", "signature", "pass")
    if kind == "joined" and before[-1:] in (":", "/"):
        return True  # part of a task's or an image's name
    return kind in ("colon", "joined", "later") and bool(compiled(r"(?:.*\.)?(?:test_|Test[A-Z])").match(name))


def _is_certain(name: str, level: Secrecy, before: str, kind: str, is_quoted: bool) -> bool:
    """Whether what follows is a secret, however it looks."""
    if name.startswith("-") and kind in ("space", "argument", "equals"):
        return level >= Secrecy.SURE or name.lstrip("-") in ("token", "pass", "pwd", "passin", "passout", "secret")
    if kind == "space":
        is_set = level >= Secrecy.SURE and bool(compiled(_SETTER).search(before))
        return is_set or (level == Secrecy.PASSWORD and is_quoted) or name in ("requirepass", "masterauth", "rootpw")
    if kind == "later":
        return False
    if kind in ("call", "is"):
        return level == Secrecy.PASSWORD and not compiled(_LOOKUP).search(name)
    if kind == "joined":
        return level >= Secrecy.SURE and ("-" in name or name.isupper())  # a header, unlike the script `password:reset`
    if kind == "colon":
        in_sentence = name == "PASS" or compiled(r"(?:\w |-m [\"']|/)$").search(before)
        return level >= (
            Secrecy.SURE
            if in_sentence or not (is_quoted or name.lower() in ("token", "pwd", "secret"))
            else Secrecy.LIKELY
        )
    return level >= (Secrecy.SURE if kind == "compares" else Secrecy.LIKELY)


def _closes(opening: re.Match[str], before: str, text: str) -> bool:
    """As the last quote of `input("Password: ")` does, which opens no value."""
    quote = opening["quote"]
    follows = text[opening.end() : opening.end() + 1]
    return before.rpartition("\n")[2].count(quote) % 2 == 1 and follows in " \n),;]" and opening[0] == quote


def _inside(quote: str) -> str:
    """A pattern for the rest of a string, which may be cut short."""
    if len(quote) > 1:
        return rf"(?:(?!{re.escape(quote)})[^\n│┃])*+"
    return rf"(?:(?!\$\(\w+ )[^{quote}\\\n│┃]|\\.|{quote}{quote}(?=\w))*+"


def _bare(name: str, before: str, kind: str) -> str:
    """A pattern for a value without quotes."""
    if kind == "element":
        return r"[^<\n]*"
    ends = "&#" if before[-1:] in ("?", "&") else ";" if before[-1:] == ";" else "}" if before[-2:] == "${" else ""
    return rf"""(?:\\ |(?!{_NEXT})[^\s"'│┃{ends}])*+"""


def _without_closers(value: str, kind: str, before: str) -> str:
    """Less the punctuation of the code or sentence around it."""
    if kind == "element":
        return value
    return value.rstrip(",;:)]}`\\" + "." * (kind in ("is", "space", "colon", "later")))


def _is_literal(value: str, name: str, kind: str, before: str, is_member: bool) -> bool:
    """Whether a value without quotes is itself the secret, and no code or prose."""
    is_argument = bool(compiled(r"(?:\(|, )$").search(before))
    if kind in ("element", "entry") or (kind == "equals" and not is_argument and (name.isupper() or name[0] == "-")):
        return True
    if is_common_word(value) or (name[0] == "-" and compiled(r"[A-Z_]+").fullmatch(value)):
        return False
    if kind == "is" and compiled(r"[a-z]+(?:ed|ing|ly)").fullmatch(value):
        return False
    if compiled(_CALL).match(value) or (compiled(_EXPRESSION).match(value) and not looks_random(value)):
        return False
    if value.isdigit():
        return len(value) > 3
    is_code = is_argument or kind == "assigns" or is_member
    is_declared = compiled(r"\b(?:let|const|var|val) $").search(before)
    is_identifier = compiled(r"[A-Za-z_]+").fullmatch(value)
    return not (is_code and is_identifier and (secrecy(value) or is_declared or (is_argument and kind == "equals")))


def _header(text: str, name: str, start: int, quote: str) -> Span | None:
    """The credentials after any scheme, or all the cookies."""
    rest = _inside(quote) if quote else r"(?:(?!&&| \||; [a-z]+ )[^\n│┃])*+"
    if name == "cookie":
        has_pairs = compiled(r"[\w.-]{1,80}=[^\s$]").match(text, start)
    elif scheme := compiled(r"(?:[A-Za-z][A-Za-z_-]{1,30}\d?|[A-Z][A-Z\d-]{1,30}) {1,4}(?=[^\s-])").match(text, start):
        is_known = scheme[0].strip().lower() in ("bearer", "basic")
        if looks_random(scheme[0].strip()) and not scheme[0].isupper():
            return None
        if is_common_word(scheme[0].strip()) and not is_known:
            return start, start
        start = scheme.end()
        if not (has_pairs := compiled(r"\w{1,40}=[^\s=]").match(text, start)):
            end = _run(r"""[^\s"'`\\│┃]*""", text, start)
            return start, start if is_common_word(text[start:end]) or stands_in(text[start:end]) else end
    else:
        return None
    return (start, start + len(text[start : _run(rest, text, start)].rstrip())) if has_pairs else None
