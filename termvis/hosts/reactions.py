"""Praise and critique in the user's prompt, in English, Chinese and Japanese.

A false alarm is worse than a miss, so most words count only where they open or close a clause.
"""

import re

from termvis.soul_bios.signals import Kind

#: People react in a prompt's first or last words. What lies between is usually pasted.
_ENDS = 200
_QUOTED = r"```[\s\S]*?(?:```|\Z)|`[^`]*`|\"[^\"]*\"|(?<!\w)'[^'\n]*'(?!\w)|“[^”]*”|「[^」]*」|『[^』]*』|(?m:^>.*)"
#: What is only supposed, or is to be checked, is no reaction.
_SUPPOSED = (
    r"(?:\b(?:if|whether|when|whenever|unless|until|in case|make sure|ensure|so that)\b"
    r"|\b(?:explain|out|me|see) why\b|如果|要是|假如|若|是否|确保|もし)"
    r"[^.!?,;\n，。！？]*"
)
_SENTENCE = r"(?:^|[.!?\n]\s*|^(?:ok|okay|yes|yeah|no|oh|wow),?\ )"
_CLAUSE = r"(?:^|[.!?,;\n，。！？、]\s*)"
_END = r"(?=\s*(?:[.!,;:\n，。！、~～]|$))"

_CRITIQUE = rf"""(?x)
    \b(?:that|this|it)(?:'?s|\ is|\ was)\ (?:still\ |all\ |just\ |completely\ |totally\ )?
        (?:wrong|incorrect|terrible|awful|useless|worse|not\ (?:right|correct|good|great|it|working))\b(?!\ to\b|\?)
  | \byou(?:\ (?:just\ )?(?:broke|ruined|messed|ignored|forgot|misunderstood)|(?:'re|\ are)\ wrong)\b
  | \bnot\ what\ i\ (?:asked|wanted|meant|said)\b | \bi\ (?:already\ )?told\ you\b | \bthanks\ for\ nothing\b
  | \bwhy\ did\ you\ (?:delete|break|ignore)\b
  | (?:{_CLAUSE}|\b(?:it|it's|is|are|tests?|build)\ )
        still\ (?:broken|wrong|fail(?:s|ing)|not\ working|does(?:n'?t|\ not)\ work)\b(?!\?)
  | \b(?:that|this|it)\ d(?:id|oes)(?:n'?t|\ not)\ (?:work|help|fix)\b(?!\ (?:on|with|for)\b)
  | {_SENTENCE}(?:wrong|useless|terrible|ugh|wtf|not\ good|bad\ job)(?:\ again)?{_END}
  | (?:(?<![对對])不[对對]|太差|[太真]糟糕|{_CLAUSE}(?:[错錯]了|[没沒]用))[了啊呀吧]?{_END}
  | (?:你[搞弄写寫改]?|[搞弄又全]|理解)[错錯]了 | 搞砸了 | [还還]是(?:不行|不[对對]|[报報][错錯]) | 不是我想?要的
  | (?:{_CLAUSE}|それは?|全然|いや)
        (?:違う|ちがう|違います|間違って(?:る|いる|います|ます)|ダメ|だめ|駄目|ひどい|最悪)(?:だ|です)?(?:よ|ね|って)?{_END}
  | (?:直ってい?(?:ない|ません)|まだ動(?:かない|きません))(?:です)?よ?{_END}
  | {_CLAUSE}そうじゃな[いく]
"""
_PRAISE = rf"""(?x)
    (?<!\bno)(?:{_CLAUSE}|\b(?:ok|okay|many|great|cool|perfect|nice)\ )(?:thanks|thank\ you|thx)
        (?:{_END}|\ (?:for|a\ lot|so\ much|very\ much|again|that|now)\b)(?!\.\w)
  | (?:{_CLAUSE}|\breally\ )(?:(?:good|great|nice|excellent|amazing|awesome)\ (?:job|work|catch|find)|well\ done
        |(?:i\ )?love\ it)(?:{_END}|\ (?:on|with|there|so\ far)\b)
  | {_CLAUSE}(?:that|this|it)(?:\ worked|(?:'?s|\ is)\ (?:perfect|great|awesome|excellent)){_END}
  | {_CLAUSE}(?:(?:that|this|it)\ )?works\ (?:perfectly|great)\b
  | {_CLAUSE}(?:(?:that|this)(?:'?s|\ is)\ )?exactly\ what\ i\ (?:wanted|needed)\b
  | {_SENTENCE}(?:perfect|great|nice|awesome|excellent|brilliant|amazing|lgtm|looks\ (?:good|great))
        (?:\ to\ me)?{_END}
  | (?:{_CLAUSE}(?:好的|非常|太)?(?:谢谢|謝謝|多谢|多謝|感谢|感謝|很好|完美|辛苦)|[太真很]棒|太好了|不[错錯]
        |[干做幹]得很?(?:好|漂亮))[你您]?[了啦啊]?{_END}
  | (?:ありがとう?(?:ございま(?:す|した))?|助か(?:った|りました)|素晴らしい|すばらしい|{_CLAUSE}(?:完璧|さすが|いいね))
        (?:です|だ)?[ねよ]?{_END}
"""


def reaction(prompt: str) -> Kind | None:
    """Critique wins: "thanks, but that's wrong" is no praise."""
    ends = prompt if len(prompt) <= 2 * _ENDS else f"{prompt[:_ENDS]}…\n…{prompt[-_ENDS:]}"
    words = re.sub(_SUPPOSED, "…", re.sub(_QUOTED, "…", ends.lower().replace("’", "'"))).strip()
    if re.search(_CRITIQUE, words):
        return Kind.USER_CRITIQUE
    return Kind.USER_PRAISE if re.search(_PRAISE, words) else None
