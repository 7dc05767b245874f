"""Secrets that need no name: keys with a known prefix, and those with a fixed place in a URL, a call or SQL."""

from collections.abc import Iterator

from termvis.data.redaction.values import Span, compiled, looks_random, stands_in

#: Prefixes, and what follows them. One counts only at the start of a word.
_KEYS = {
    "sk- sk_ rk_": r"(?:(?:proj|ant|live|test|or)[-_]|(?=[\w-]{0,80}[\dA-Z]))[\w-]{12,}",
    "AIza ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- xoxa- xoxb- xoxp- xoxr- xoxs- xoxe- xapp- pypi-Ag ya29. "
    "SG. whsec_ dop_v1_ GOCSPX- hvs. dckr_pat_ glsa_ sntrys_ lin_api_ tskey- ATATT AGE-SECRET-KEY-": r"[\w.-]{12,}",
    "hf_ npm_ gsk_ xai- pplx- shpat_ sbp_ r8_ dapi": r"[A-Za-z0-9]{20,}",
    "AKIA ASIA": r"[0-9A-Z]{12,}",
    "eyJ": r"[\w-]{8,}(?:\.[\w-]*){0,2}",
}
_PREFIXES = {prefix: rest for prefixes, rest in _KEYS.items() for prefix in prefixes.split()}
_ANY_PREFIX = "|".join(prefix.replace(".", r"\.") for prefix in _PREFIXES)

_QUOTED = r"""\\?(?P<quote>["'])(?P<secret>(?:(?!\\?(?P=quote)).)+)"""
_STRING = r"""\\?["'][^"'\n]{0,80}["']"""
#: Not where the words are quoted alone, as for `grep`: the rest of that command must stay in view.
_KEY_BEGINS = r"""-----BEGIN ?[A-Z ]{0,30}PRIVATE ?KEY(?!-{0,5}["'] [\w/~|&>-])"""
#: People leave `@` and `/` unescaped in it, so it runs to the last `@` before something like a host.
_URL_PASSWORD = r"""[^\s"']{1,200}(?=@[\w.${}\[-]+(?:[:/?"'\s]|$))|[^\s/]{1,200}"""
#: Text without which the pattern is not tried, in lower case; and the pattern.
_PLACES = (
    ("-----begin", rf"(?P<secret>{_KEY_BEGINS}[\s\S]*?(?:-----END [A-Z ]{{0,40}}-----|\Z))"),
    ("://", rf"://[^\s/:\"'?\[]{{0,200}}:(?!\d{{1,5}}[/?#\"',\s])(?P<secret>{_URL_PASSWORD})@"),
    ("://", r"://(?P<random>[\w~%-]{12,200}):?(?:x-oauth-basic)?@"),
    ("@", r"\w(?<!mailto):(?P<random>[^\s:/@]{6,80})@[a-z][\w-]{0,60}\.[a-z]"),
    ("=", r"(?:[?&](?:code|appid)|sonar\.login)=(?P<random>[\w.~%+/=-]{10,})"),
    ("@tcp(", r"\w:(?P<secret>[^\s:]{1,200})@tcp\("),
    ("hooks.slack", r"hooks\.slack\.com/(?:services|workflows|triggers)/(?P<secret>[\w/]+)"),
    ("/webhooks/", r"/api/webhooks/\d+/(?P<secret>[\w-]+)"),
    ("/bot", r"/bot\d{6,12}:(?P<secret>[\w-]+)"),
    ("identified", rf"(?i)\bidentified (?:(?:with|via) \S{{1,40}} )?(?:by|as|using) (?:password )?{_QUOTED}"),
    ("identified", r"(?i)\bidentified by (?P<random>[\w#$!@]+)"),
    ("identified", r"(?i)\b(?:user|to) \S{1,80} identified by (?!password |random |values )(?P<secret>\w+)"),
    ("password for", rf"(?i)\bset password for \S{{1,120}} ?= ?(?:password\()?{_QUOTED}"),
    ("temporary password", r"temporary password is generated for \S{1,80}: (?P<secret>\S+)"),
    ("crypt(", rf"\bcrypt\({_QUOTED}"),
    ("pragma ", rf"(?i)pragma (?:re)?key ?= ?{_QUOTED}"),
    ("jwt.", rf"jwt\.(?:sign|verify|encode|decode)\((?:[\w.]{{1,40}}|\{{[^{{}}\n]{{0,200}}\}}), ?{_QUOTED}"),
    ("?", r"(?:密码|密钥|令牌|パスワード) ?[:：=] ?(?P<random>[!-~]+)"),  # in `lowered`, these are question marks
    ("> auth ", r"\d\]?> (?i:auth) (?:\S{1,80} )?(?P<secret>\S+)"),
    ("securestring", rf"(?i)ConvertTo-SecureString (?:-String )?{_QUOTED}"),
    ("auth", rf"(?i)auth(?:_?token)?(?: ?= ?|\.basic)?\({_STRING}, ?{_QUOTED}"),
    ("login(", rf"(?i)login\({_STRING}, ?{_QUOTED}"),
    ("credential", rf"Credentials?\({_STRING}, ?{_QUOTED}"),
)


def find(text: str, lowered: str) -> Iterator[Span]:
    at = 0
    while prefix := compiled(_ANY_PREFIX).search(text, at):
        start, at = prefix.span()
        before = lowered[max(0, start - 2) : start]
        starts_word = not before[-1:].isalnum() or before == "\\n"
        if starts_word and (rest := compiled(_PREFIXES[prefix[0]]).match(text, at)):
            at = rest.end()
            yield start, at
    for sign, pattern in _PLACES:
        for found in compiled(pattern).finditer(text) if sign in lowered else ():
            group = "random" if "random" in found.re.groupindex else "secret"
            if not stands_in(found[group]) and (group == "secret" or looks_random(found[group])):
                yield found.span(group)
    if "-----end" in lowered:
        yield from _keys_without_a_start(text)


def _keys_without_a_start(text: str) -> Iterator[Span]:
    """The first rows of a private key may have scrolled away."""
    start = at = 0
    for row in text.split("\n"):
        if start < at and compiled(r"[ │┃]*+-----END [A-Z ]{0,30}PRIVATE KEY").match(row):
            yield start, at
        at += len(row) + 1
        if not compiled(r"[A-Za-z0-9+/=]+").fullmatch(row.strip(" │┃\r")):
            start = at
