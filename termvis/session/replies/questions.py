"""The question that a reply ends with.

Any question counts as the reply's last words. With more after it, it may be rhetorical, so there must be a sign
that it is put to the user: in its own words, in the line that introduces it, or in what follows.
"""

import re

from termvis.session.replies.markdown import Sentence, sentences

#: How much may follow a question, besides options and code.
_MOST_REMARKS = 4
_MOST_REMARK_CHARACTERS = 320

_MARKED = r"(?:[\w…)%]|[぀-鿿] )\?[!?]?(?: ?\([^()]*\)| ?\[[^\[\]]*\])?[^\w…]{0,8}$"
_UNMARKED = (
    r"(?:[吗嗎]|怎[么麼][样樣]|(?:ます|です|ません|でしょう|ましょう|ました)か)(?: ?\([^()]*\))?[^\w…]{0,8}$",
    r"(?:^|,)(?:[你您]看)?(?:是否|要不要|需不需要)(?:需?要)?[我帮幫]|^(?:要不要[顺順再现現]|[请請][问問])",
    # Its options complete it.
    r"^(?:would you (?:like|prefer|rather)|do you want|want me to|should i|shall i)\b.*:$",
    # A request for an answer.
    r"^(?:please (?:confirm|clarify)|(?:please |just )?(?:tell me|let me know)) (?:which|whether)\b",
    r"^[请請](?:确认|確認|告诉我|告訴我|告知)(?:是否|[你您].{0,12}(?:哪|是否|[还還]是))",
    r"^(?:ど[のれち]|何).{0,40}か、?(?:教えて|お知らせ|ご指示)ください",
)
_TO_THE_USER = (
    r"\b(?:(?:want|like|need|prefer) (?:me|us) to|(?:should|shall|may) (?:i|we)|can i (?:go|proceed))\b",
    r"\b(?:do|did|would|could(?! you have)|can|will|have) you\b|\bare you (?:sure|ok|okay|happy|able|on|\w+ing)\b",
    r"\bis it (?:ok|okay|fine|alright) (?:to|if)\b|^should (?!you\b).* or |[还還]是|問題ない|大丈夫",
    r"\bworks? for you\b|\bon your \w+\b|\byour (?:preference|call)\b",
    r"^(?:ok(?:ay)? (?:to|if)|ready (?:to|for me)|sounds? good|want (?:it|that|them|those)\b|proceed|go ahead)",
    r"\bdoes (?:this|that)(?: \w+)? (?:look|sound|match|make sense)|\bis (?:that|this) (?:ok|okay|intended|what you)",
    r"[要用]我|[帮幫][你您]|[请請][问問]|[你您](?:想|希望|要|觉得|覺得|看|更|倾向|打算|能|是)|要不要|一下[吗嗎]",
    r"(?:[继繼][续續]|可以)[吗嗎]",
    r"ましょうか|よろしい|いかが|いただけ|もらえ|ください|[よい良]いですか|しますか|進め|ご希望|どちら",
)
_AWAITS_AN_ANSWER = (
    r"^if (?:so|not|yes|no)\b",
    r"\b(?:let me know|tell me|i need|once (?:i know|you)|i(?:'ve)? assumed|say the word|your call)\b",
    r"告[诉訴]我|我需要|确认后|確認後|[请請](?:确认|確認|回复|告知)|教えて|お知らせ|いただければ|ご(?:確認|指示|回答)",
)
_LEADS_TO_QUESTIONS = (
    r"^(?!.*\b(?:faq|frequently|common|survey|quiz|interview|sample|example|added)\b).*?"
    r"(?:\b(?:questions?|clarif\w+|confirm|decisions?|need to know|before i)\b|[问問][题題]|确认|確認させ|質問)"
)
_ANSWER = (
    r"(?:yes|no|nope|not \w+|probably(?: not)?|it depends|a|(?:short )?answer)(?:[,.:!]| [—-]|$)"
    r"|(?:because|only (?:if|when)|i (?:don't )?think (?:so|not))\b"
    r"|因[为為]|答案|是的|不[是会會用]?[,。]|はい、|いいえ、|.*(?:ため|から)です。"
)
#: When a statement follows one of these, it is the answer.
_RHETORICAL = (
    r"(?:so,? )?(?:why|how (?:come|can you|do you (?!want))|do you (?:see|need to)|did you (?:know|notice))"
    r"|[为為]什[么麼]|なぜ|では、"
)
_CHOICE = r"(?:which|what(?:'s| is) your)\b|.{0,20}哪|ど[のれち]"
_WORDING = r"prompt|message|label|title|heading|placeholder|text|draft|template|checklist"
#: Words for a screen or for someone else follow.
_CITES = (
    r"^(?!(?:do|would|should|shall|can|could|want)\b)"
    rf".*\b(?:(?:reads?|says?|asks?|asked|shows?|prints?|{_WORDING})\b[^:]{{0,20}}:|the (?:{_WORDING}) to\b)|^q:"
)


def asks(reply: str) -> bool:
    return _question(sentences(reply)) is not None


def last_sentence(reply: str) -> str:
    """As plain text. If the reply asks, this is the question."""
    found = sentences(reply)
    said = [one for one in found if one.place != "block"] or found
    return (_question(found) or said[-1]).text if said else ""


def _question(found: list[Sentence]) -> Sentence | None:
    remarks = characters = 0
    is_awaited = False
    after: Sentence | None = None
    for one in reversed(found):
        if one.place != "heading" and _is_question(one) and _is_open(one, after, is_awaited):
            return one
        if one.place == "heading" and not re.search(r"option|方案|[选選][项項択]", one.words):
            break
        if one.place == "prose" and not re.match(r"option \w\b|方案 ?\w", one.words):
            remarks, characters = remarks + 1, characters + len(one.text)
            is_awaited = is_awaited or _has(_AWAITS_AN_ANSWER, one.words)
        if remarks > _MOST_REMARKS or characters > _MOST_REMARK_CHARACTERS:
            break
        after = one
    return None


def _is_question(one: Sentence) -> bool:
    # In "the type is now String?" the mark belongs to a name.
    is_name = re.search(r"\b(?:now|to|is|type|returns) (?:String|Int|Bool|\w+[a-z][A-Z]\w*)\?$", one.text[-60:])
    return _has((_MARKED, *_UNMARKED), one.words) and not re.search(_CITES, one.words) and not is_name


def _is_open(question: Sentence, after: Sentence | None, is_awaited: bool) -> bool:
    remark = after.words if after and after.place == "prose" else ""
    if re.match(_ANSWER, remark) or re.search(_CITES + "$", question.lead):
        return False
    if remark and re.match(_RHETORICAL, question.words):
        return _has(_AWAITS_AN_ANSWER, remark)
    if _has(_TO_THE_USER, question.words) or re.search(_LEADS_TO_QUESTIONS, question.lead):
        return True
    if question.place == "item":
        return not question.lead and (after is None or is_awaited)
    if after is None or _has(_AWAITS_AN_ANSWER, remark):
        return True
    # "Which files changed?" is answered by its list.
    is_past = re.search(r"\b(?:\w+ed|did|was|were)\b|了|ました", question.words)
    return after.place == "item" and bool(re.match(_CHOICE, question.words)) and not is_past


def _has(patterns: tuple[str, ...], words: str) -> bool:
    return re.search("|".join(patterns), words) is not None
