"""Praise and critique in the user's prompt, in English, Chinese and Japanese."""

import re

from termvis.soul_bios.signals import Kind

#: People react in a prompt's first or last words. What lies between is usually pasted.
_ENDS = 200
_QUOTED = re.compile(r"`[^`]*`|\"[^\"]*\"|“[^”]*”|「[^」]*」|『[^』]*』")
_OPENING = r"(?:^|[.!?,;:\n]\s*)"
_CLOSING = r"(?=\s*(?:[.!,;:\n]|$))"

_CRITIQUE = re.compile(
    rf"""(?x)
    \b(?:that|this|it)(?:'?s|\ is|\ was)\ (?:still\ |all\ |just\ |completely\ |totally\ )?
        (?:wrong|incorrect|terrible|awful|useless|worse|not\ (?:right|correct|good|great|it|working))\b
  | \byou(?:\ (?:just\ )?(?:broke|ruined|messed|ignored|forgot|misunderstood)|(?:'re|\ are)\ wrong)\b
  | \bnot\ what\ i\ (?:asked|wanted|meant|said)\b | \bi\ (?:already\ )?told\ you\b | \bthanks\ for\ nothing\b
  | \bstill\ (?:broken|wrong|fail(?:s|ing)|not\ working|does(?:n'?t|\ not)\ work)\b
  | \b(?:that|this|it)\ d(?:id|oes)(?:n'?t|\ not)\ (?:work|help|fix)\b
  | {_OPENING}(?:wrong|useless|terrible|nope|ugh|wtf|not\ good|bad\ job)(?:\ again)?{_CLOSING}
  | 不对|不對|(?<![出报報])[错錯]了|搞砸|太差|糟糕|还是不行|還是不行|不是我要|没用(?![过到])
  | 違う(?:よ|って|[。、！!\s]|$)|違います
  | ちがう|間違って(?:る|いる|います|ます)|ダメ|だめ|駄目|直って(?:い)?(?:ない|ません)|ひどい|最悪
    """
)
_PRAISE = re.compile(
    rf"""(?x)
    (?<!no\ )(?<!no,\ )\b(?:thanks(?!\ to\b)|thank\ you(?!\ (?:page|note|email|message|screen))|thx)\b(?![-_/.]\w)
  | \b(?:good|great|nice|excellent|amazing|awesome)\ (?:job|work|catch|find)\b | \bwell\ done\b | \blove\ it\b
  | (?<!sure\ )(?<!if\ )\b(?:that|this)(?:\ worked|(?:'?s|\ is)\ (?:perfect|great|awesome|excellent))\b
  | \bworks\ (?:perfectly|great)\b
  | {_OPENING}(?:perfect|great|nice|awesome|excellent|brilliant|amazing|lgtm|looks\ (?:good|great)){_CLOSING}
  | 谢谢|謝謝|多谢|多謝|感谢(?![页信])|[太真很]棒|太好了|(?<![不是])(?:很好|完美)(?![地的])
  | [干做幹]得(?:好|漂亮)|不错|不錯|辛苦了
  | ありがと|助か(?:った|りました)|素晴らしい|すばらしい|完璧(?![にな])|さすが|いいね(?!ボタン|機能|数)
    """
)


def reaction(prompt: str) -> Kind | None:
    """Critique wins: "thanks, but that's wrong" is no praise."""
    ends = prompt if len(prompt) <= 2 * _ENDS else f"{prompt[:_ENDS]}\n{prompt[-_ENDS:]}"
    words = _QUOTED.sub(" ", ends).strip().lower().replace("’", "'")
    return Kind.USER_CRITIQUE if _CRITIQUE.search(words) else Kind.USER_PRAISE if _PRAISE.search(words) else None
