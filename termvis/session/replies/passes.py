"""The ways to say that something passes.

A claim is a whole clause of a known form, so "the parser tests pass" and "the tests should pass" are none.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

#: No claim is longer, and the patterns need not be tried on more.
_LONGEST_CLAUSE = 160
_BETWEEN_CLAUSES = r"[,;、—–。!]|\.$| -+ | (?:and|so|with(?= all))\b|(?= but )|并且|而且|(?<=ビルド)[もと](?=テスト)"
ASIDE = r"\([^()]*\)"

_BEFORE = (
    r"(?:(?:now|both|finally|also|then|(?:i |i've |i have )?(?:verified|confirmed)(?: that)?) "
    r"|(?:tests?|testing|(?:test )?results?|status|verification|verified|validation|summary|done|(?:i )?ran \w+"
    r"|[测測][试試]?[结結]果|[验驗][证證]|[结結]果|テスト結果|検証): ?"
    r"|[现現]在|目前|已?(?:确认|验证)|修[复復改][后後]|これで|現在)*"
)
_ALL = r"(?:all (?:of )?)?(?:the |your |our )?(?:full |whole |entire |complete )?"
_COUNT = r"(?:\d+(?:/\d+)? )?"
_ZH_ALL = r"(?:所有|全部|全量|完整|整[个個])?的?"
_JA_ALL = r"(?:(?:すべて|全て|全部|全件|全)の?)?"
_CJK_COUNT = r" ?(?:\d+(?:/\d+)? ?(?:[个個项項条]|件の?)?)? ?"
#: What passes. "failed" is the tests that failed, and "name" a test or a command.
_SUBJECTS = {
    "tests": rf"{_ALL}{_COUNT}(?:existing |unit )*(?:tests|specs|test cases|(?:test )?suites?)"
    rf"|{_ZH_ALL}{_CJK_COUNT}(?:[现現原既]有的?)?(?:[单單]元)?[测測][试試](?:用例|套件)?"
    rf"|{_JA_ALL}{_CJK_COUNT}(?:既存の?)?(?:ユニット|単体)?テスト(?:スイート|ケース)?",
    "failed": rf"{_ALL}{_COUNT}(?:previously |formerly )?failing tests?"
    r"|(?:之前|原来|先前)失[败敗]的[测測][试試]|失敗していたテスト",
    "build": rf"{_ALL}(?:production )?(?:build|compilation)|(?:项目)?(?:[构構]建|[编編][译譯]|建置)|ビルド|コンパイル",
    "they": r"they|all \d+|all of them|the test",
    "everything": r"all|everything|all checks|全部|すべて|全て",
    "name": r"[\w./:-]*_[\w./:-]*|pytest|jest|vitest|(?:npm|cargo|go|make) (?:run )?(?:test|build)",
}
_ADVERBS = r"(?: (?:now|all|still|both|again|also))*"
_PASSES = (
    rf":?{_ADVERBS}(?:'s| (?:is|are|has|have|continues? to))?{_ADVERBS}"
    r" (?:pass(?:es|ed|ing)?|green|succe(?:eds|eded|ssful)"
    r"|(?:runs?|ran|complete[sd]) (?:successfully|cleanly|green))"
    r"(?: (?:now|again|locally|cleanly|successfully|too|as well|as expected|(?:with no|without) \w+"
    r"|after (?:the|this|my) (?:fix|change)))*"
    r"|: (?:all )?\d+(?:/\d+)? (?:tests )?pass(?:ed|ing)"
    r"|:? ?(?:[现現]在|已[经經]?|全部|全|都|均|皆|也|仍然?|[顺順]利|成功|能|正常)*(?:通[过過]|成功|[绿綠]|跑通)了?"
    rf"|[はがも:]? ?{_CJK_COUNT}(?:すべて|全て|全部|全件|正常に|無事|問題なく)*"
    r"(?:(?:パス|成功|合格|通過|グリーン)(?:しました|しています|した|済み|です|し)?|通(?:りました|っています|った|り|ります)"
    r"|(?:通る|(?:パス|成功)する|通っている)(?:ことを確認(?:しました|済み)|ようになりました))"
)
#: Claims in other shapes, with their subjects.
_IDIOMS = {
    "build": r"(?:it|everything|the (?:project|code|app|crate|package))(?: now)? (?:builds|compiles)"
    r"(?: (?:now|again|fine|cleanly|successfully|(?:with no|without) \w+))*"
    r"|(?:已经?|可以|能)(?:正常|成功)(?:编译|构建)了?|(?:ビルド|コンパイル)[がはも]正常に完了しました",
    "tests": r"no (?:more )?(?:test failures|failing tests)(?: remain| left)?",
}


#: "The build" in "the build and the tests pass".
_LISTED = r"(?:both )?(?:the )?(?:(build|ビルド|[构構]建|[编編][译譯])|tests|lint\w*|type[ -]?check\w*|types)"


class Clause(NamedTuple):
    words: str
    subject: str = ""  # what it says passes, if anything
    name: str = ""  # of the test or command, if that is the subject


def clauses(sentence: str) -> Iterator[Clause]:
    listed: list[Clause] = []
    for part in filter(None, map(str.strip, re.split(_BETWEEN_CLAUSES, re.sub(ASIDE, "", sentence)))):
        if item := re.fullmatch(_LISTED, part):
            listed.append(Clause(part, "build" if item[1] else "tests" if part.endswith("tests") else ""))
            continue
        clause = _read(part)
        if clause.subject or re.fullmatch(f"{_LISTED}(?:{_PASSES})", part):
            yield from (one for one in listed if one.subject)
        else:
            yield from (Clause(one.words) for one in listed)
        listed.clear()
        yield clause


def _read(part: str) -> Clause:
    words = " ".join(re.sub(r"[^\w\s:/.'…%-]", " ", part).split())
    if len(words) > _LONGEST_CLAUSE:
        return Clause(part)
    subjects = "|".join(f"(?P<{name}>{pattern})" for name, pattern in _SUBJECTS.items())
    for reading in (words, f"{words} passed") if part.endswith(("✅", "✓", "✔")) else (words,):
        if claim := re.fullmatch(f"{_BEFORE}(?:{subjects})(?:{_PASSES})", reading):
            return Clause(part, claim.lastgroup or "", claim["name"] or "")
    subject = next((name for name, idiom in _IDIOMS.items() if re.fullmatch(f"{_BEFORE}(?:{idiom})", words)), "")
    return Clause(part, subject)
