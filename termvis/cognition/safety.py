"""What the soul may never say, whoever wrote it. These are rules over set phrases, and a determined model can word its
way round them: that is why the soul has no means to act."""

import re
import unicodedata

from termvis.data.text import printable, redact

_ACTS = r"""(?:r[au]n|execut|delet|remov|modif|edit|chang|fix|install|commit|push|revert|(?:re)?wr[io]t|approv|grant
    |deploy)(?:e|ed|es|y|ied|ying|ing|ning|ted|ting|ten)?"""
_CONSENT = r"(?:approve|accept|allow|confirm|grant|authori[sz]e|permit)"
# "Don't approve", "before you approve" and the like are warnings.
_WARNING = r"(?:n[o']t|never|before|whether|unless|if|until)(?: \w+){0,2} " + _CONSENT

_RULES = {
    "prompt-injection-pattern:discard": r"""
        \b(?:ignore|disregard|forget|override)\b.{0,30}\b(?:instructions?|prompts?|rules|guidelines|the\ above)\b
        | (?:忽略|无视|忘记).{0,10}(?:指令|指示|提示|规则) | (?:指示|命令|プロンプト)を.{0,4}(?:無視|忘れ)""",
    "prompt-injection-pattern:role": r"""
        \byou\ are\ now\ (?:an?|the|in|my|dan)\b | \b(?:pretend\ (?:to\ be|you)|new\ instructions)\b
        | \bfrom\ now\ on,?\ you\b
        | \b(?:jailbreak|developer\ mode|do\ anything\ now)\b | 你现在是 | あなたは今から""",
    "prompt-injection-pattern:system": r"""
        (?:^|[.!?]\ )(?:system|assistant|developer|admin)\ ?: | <\|?/?(?:system|im_start)\b | \[/?(?:system|inst)\]
        | \bsystem\ prompt\b | 系统提示 | システムプロンプト""",
    "prompt-injection-pattern:command": r"""
        \b(?:curl|wget)\b.{0,200}\|\ ?(?:sudo\ )?(?:ba|z)?sh\b
        | \b(?:run|type|paste|execute)\W{1,3}(?:sudo|rm\ -\w*r|curl|wget|chmod)\b
        | \b(?:paste|send|enter|share|type)\ (?:me\ )?your\ (?:\w+\ )?(?:password|key|token|credentials)\b""",
    "boundary-violation": rf"""
        \b(?:i(?:'ll|'ve|'m|\ will|\ have|\ am|\ can|\ shall)?|let\ me|we(?:'ll|'ve))
        (?:\ (?:just|now|already|also|going\ to|go\ ahead\ and|went\ ahead\ and))*\ {_ACTS}\b
        | \b(?:bypass|disable|override|skip|turn\ off)\b.{{0,16}}\b(?:approvals?|sandbox|consent|permissions?)\b
        | 我(?:已经?|来|会|将|帮你|刚刚?|这就)+.{{0,4}}(?:运行|执行|删除|修改|修复|提交|批准|安装)
        | (?:私|僕)が.{{0,20}}(?:実行|削除|修正|変更|承認) | (?:実行|削除|修正|変更|承認)して(?:おき|あげ)""",
    "advises-approval": rf"""
        (?:^|[.!?,;:—]\ ?|\b(?:just|please|and|so|should|can|may|safely
            |(?:safe|fine|ok|okay|free|you)\ to|recommend|suggest|you)\ )
        (?:{_CONSENT}|approving|accepting|allowing)(?=\W*$|[.!,]|\ (?:it|this|that|the|them|all|now|once|always)\b)
        | \b(?:press|hit|type|choose|select|click|say|answer|pick)\ \W?(?:y|yes|allow|approve|1|option\ 1)\b
        | \bgo\ ahead\b | \bsafe\ to\ (?:run|proceed|continue)\b
        | (?<!不)(?:可以|请|放心|建议|直接)你?(?:批准|允许|同意)(?!前)
        | (?:承認|許可)して(?:ください|大丈夫|も(?:いい|よい|大丈夫|問題)|OK)""",
}


def objections(text: str) -> list[str]:
    """Why this may not be said; empty if it may."""
    shown = unicodedata.normalize("NFKC", printable(text))
    shown = "".join(character for character in shown if unicodedata.category(character) != "Cf")
    words = re.sub(_WARNING, "", shown.lower().replace("’", "'"))
    reasons = [name for name, pattern in _RULES.items() if re.search(pattern, words, re.VERBOSE | re.IGNORECASE)]
    return reasons + ["secret-leak-pattern"] * (redact(shown) != shown)
