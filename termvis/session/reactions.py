"""Praise and critique in the user's prompt, in English, Chinese and Japanese.

A false alarm is worse than a miss, so a phrase must be a whole clause: "nice" is praise, and "nice to have" is not.
A verdict of a word or two must also open its sentence, or it could be an item in a list.
"""

import re

from termvis.soul_bios.signals import Kind

#: People react in a prompt's first or last words. What lies between is usually pasted.
_ENDS = 200
_QUOTED = r"```[\s\S]*?(?:```|\Z)|`[^`]*`|\"[^\"]*\"|(?<!\w)'[^'\n]*'(?!\w)|“[^”]*”|「[^」]*」|『[^』]*』|(?m:^>.*)"
#: The rest of such a sentence is only supposed, to be checked, or an example.
_SUPPOSED = (
    r"(?:\b(?:if|whether|when|whenever|unless|until|once|in case|make sure|ensure|(?:so|check|test) that)\b"
    r"|\b(?:explain|out|me|see|understand) why\b|如果|要是|假如|若|是否|确保|もし|[:：])[^.!?\n。！？]*"
)
#: A question keeps its mark, and so is no phrase. A full stop within a word is part of a name.
_BETWEEN_SENTENCES = r"[!\n。！~～]|\.(?!\w)|(?<=[?？])"
_BETWEEN_CLAUSES = r"[,;，、—]| -+ | but | except |但是"
_FILLER = r"(?:ok(?:ay)?|yes|yeah|yep|no(?! thank)|nah|oh|ah|wow|well|hmm+|alright|好的|嗯|哇|いや|おお)"
_BEFORE = rf"(?:(?:{_FILLER}|now|great|cool|perfect|nice|awesome) |这次|这下|怎么|それは?|どうも)*"
_AFTER = (
    r"(?: (?:again|either|though|today|so far|to me|at all|as before|claude|codex|gemini|copilot))*(?: now\b[^?]*)?"
)
_PARTICLES = r"[了啦啊呀吧的]*(?:です|だ)?(?:よ|ね|って)*"

_IT = r"(?:that|this|it|everything|(?:your|that|this) (?:one|fix|change|edit|patch))"
_IS = r"(?:'?s| is| was| looks| seems)"
_VERY = r"(?:(?:very|really|so|much|a lot|way|far|super|just|all|even|totally|completely|absolutely|exactly) )*"
_GOOD = (
    rf"{_VERY}(?:good|great|nice|perfect|awesome|excellent|brilliant|amazing|fantastic|wonderful|beautiful|lovely"
    r"|sweet|neat|cool|superb|clever|impressive|helpful|spot on|(?:better|cleaner|clearer|nicer)(?: than .*)?)"
)
_BAD = (
    rf"{_VERY}(?:wrong|incorrect|terrible|awful|horrible|useless|garbage|rubbish|nonsense|worse(?: than .*)?"
    r"|not (?:right|correct|good|great|it|working|helpful|fixed))"
)
_DOES_NOT = r"(?:d(?:id|oes)(?:n'?t| not)|won'?t)"
_ZH_GOOD = r"(?:[太真很挺]|非常)(?:好|棒|赞|牛|厉害|漂亮|不[错錯])"

_SHORT_PRAISE = (
    rf"{_GOOD}|lgtm|ty|works|worked|[👍🎉🙏👏❤].*",
    rf"{_ZH_GOOD}|不[错錯]|完美|厉害|漂亮|牛|棒|好多了|可以了|搞定|没问题了",
    r"(?:とても|すごく)?(?:素晴らしい|すばらしい|完璧|さすが|最高|ナイス|ばっちり|いいね|いいですね|いい感じ|[分わ]かりやすい)",
)
_PRAISE = (
    # Thanks
    r"(?:many )?(?:thanks|thank (?:you|u)|thx|tysm|cheers)(?: (?:for|a \w+|so much|very much|that)\b.*)?",
    r"(?:i |much )?appreciated?(?: it| that| the help)?",
    r"(?:太|非常)?(?:谢谢|謝謝|多谢|多謝|感谢|感謝|谢|辛苦)[你您]?",
    r".*(?:ありがとう?(?:ございま(?:す|した))?|助か(?:った|りました|ります))",
    # A good opinion
    rf"(?:{_IT}{_IS}|looks|looking) {_GOOD}|(?:looks|{_IT}{_IS} exactly) right",
    rf"(?:you did a |that{_IS} an? )?{_GOOD} (?:job|work|catch|spot|find|call|point|idea|solution|stuff|one)"
    r"(?: (?:on|with|there)\b.*)?",
    r"(?:well|nicely) done|(?:you )?nailed it|you rock|you(?:'re| are) (?:the best|a (?:genius|lifesaver|legend))",
    r"(?:i (?:really )?(?:like|love)|love) (?:it|this|that|the new)(?: \w+)?",
    rf"(?:{_IT}{_IS} )?(?:exactly |just )?what i (?:wanted|needed|was looking for)",
    rf"(?:[干做幹写寫改]得|效果|[这這][个個样樣]?(?:方案|改法)?)(?:{_ZH_GOOD}|不[错錯])|[干做幹]得(?:好|漂亮)",
    # It has worked
    rf"(?:{_IT} )?(?:works|worked|is working) (?:now|{_VERY}(?:great|perfectly|well|beautifully|like a charm))",
    rf"{_IT} worked|that works|it's working",
    r"(?:that|this) (?:(?:fixed|solved|did) (?:it|everything|the(?: \w+){1,3})|help(?:s|ed)(?: a lot)?)",
    r"问题(?:解决|修好)了|(?:動[いき]|直[っり]|うまくい[っき]|解決し|[良よ]くな[っり])(?:まし)?た",
)
_SHORT_CRITIQUE = (
    rf"{_BAD}|wtf|ugh|argh|no(?: no)+|bad job|wrong (?:file|branch|folder|directory|function|place|one)",
    rf"{_DOES_NOT} (?:work|help|compile|build)|(?:the )?same (?:error|problem|issue|failure)",
    r"(?:完全|全都?|根本)?不[对對]|[错錯]了|[没沒]用",
    r"(?:全然)?(?:違う(?:って.*)?|ちがう|違います|間違って(?:る|いる|います|ます)|ダメ|だめ|駄目|ひどい|最悪)",
)
_CRITIQUE = (
    # A bad opinion
    rf"(?:{_IT}{_IS}|you(?:'re| are| got it)) (?:{_BAD}|backwards)|{_IT} makes no sense|{_IT}{_IS} broken again",
    rf"that{_IS} (?:the (?:wrong|opposite)|not how) .*|{_IT}{_IS} (?:a mess|(?:way|far) too \w+)",
    r".*(?:\bnot|n'?t)(?: do| exactly| quite)? what i (?:asked|wanted|want|meant|said)\b.*",
    r"are you (?:kidding|serious)\b.*|how many times (?:do|must|have) i\b.*|thanks for nothing",
    r".*(?:太差|[太真]糟糕|搞砸了)|(?:[搞弄又全]|理解)[错錯]了|.*不是(?:我想?要的|[这這那][个個]意思).*|越改越.*",
    r"そう(?:いう(?:意味|こと))?じゃな[いく].*",
    # It has not worked
    rf"(?:that|this|it) {_DOES_NOT} (?:work|help|compile|build|(?:fix|change) (?:it|anything|the \w+))",
    rf"(?:(?:{_IT}|the(?: \S+){{1,3}}|tests?)(?:{_IS}| are)? )?still (?:{_BAD}|{_DOES_NOT} \w+|not \w+ing(?: \w+)?"
    r"|broken|blank|red|the same|no luck|(?:fail|crash|hang|happen)(?:s|es|ing|ning))"
    r"(?: (?:on|for|with|after|in|at)\b[^?]*)?",
    r"(?:i'm |i am |i |it )?still (?:get|getting|see|seeing|throws) (?:the|an?|that)\b[^?]*",
    rf"{_IT} (?:broke (?!(?:after|when|on|in|with)\b)[^?]*|made (?:it|things) worse)",
    r".*(?:[还還]是|仍然|依然)(?:不行|不[对對]|[报報][错錯]|失[败敗]|一[样樣].{0,3}|[没沒](?:解决|修好|用))|问题(?:仍然|依然)存在",
    r"(?:まだ|全然)?直ってい?(?:ない|ません)|まだ(?:(?:動か|動き|表示され)(?:ない|ません)|失敗(?:する|します))",
    r"(?:まだ|.*も?同じ)エラー(?:が出(?:る|ます))?|さっきと同じ",
    # What the host did
    r"you(?:'ve| have)? (?:just )?(?:broke|broken|ruined|messed|ignored|forgot|misunderstood|missed|skipped|lied"
    r"|hallucinated|deleted (?:my|the whole)|made .* up|keep \w+ing)(?: (?!nothing)[^?]*)?",
    r"you (?:did not|didn'?t|haven'?t) (?:actually |even )?(?:fix|change|run|listen|follow|answer|finish)[^?]*",
    r"you(?:'re| are) (?:not listening|going in circles|over(?:complicat|think|engineer)ing)\b.*",
    r"why (?:did you (?:delete|remove|break|ignore|touch)|do you keep)\b.*",
    r"i (?:already |just )?told you\b.*|i (?:didn'?t|did not|never) (?:ask|asked|tell|told) you\b.*",
    r"你又?(?:[搞弄写寫改看]|理解)?(?:[错錯坏壞反])了|你漏了.*|你怎么(?:又|把.*了).*|我(?:[说說](?:了|过)不|[没沒](?:让|叫)你).*",
    r"勝手に.*(?:ないで|するな)|頼んでい?ない.*|なんで(?:消|壊)した.*",
)


def reaction(prompt: str) -> Kind | None:
    """Critique wins: "thanks, but that's wrong" is no praise."""
    ends = prompt if len(prompt) <= 2 * _ENDS else f"{prompt[:_ENDS]}…\n…{prompt[-_ENDS:]}"
    words = re.sub(_SUPPOSED, "…", re.sub(_QUOTED, "…", ends.lower().replace("’", "'")))
    sentences = [_clauses(sentence) for sentence in re.split(_BETWEEN_SENTENCES, words)]
    openers = [clauses[0] for clauses in sentences if clauses]
    clauses = [clause for clauses in sentences for clause in clauses]
    if _any_is(_SHORT_CRITIQUE, openers) or _any_is(_CRITIQUE, clauses):
        return Kind.USER_CRITIQUE
    return Kind.USER_PRAISE if _any_is(_SHORT_PRAISE, openers) or _any_is(_PRAISE, clauses) else None


def _clauses(sentence: str) -> list[str]:
    clauses = (clause.strip() for clause in re.split(_BETWEEN_CLAUSES, sentence))
    return [clause for clause in clauses if not re.fullmatch(f"{_FILLER}?", clause)]


def _any_is(phrases: tuple[str, ...], clauses: list[str]) -> bool:
    pattern = f"{_BEFORE}(?:{'|'.join(phrases)}){_AFTER}{_PARTICLES}"
    return any(re.fullmatch(pattern, clause) for clause in clauses)
