"""The words and glyphs that agent CLIs share, as patterns."""

BORDERS = "│┃║▌▎▏▐╎┆"
HORIZONTAL = r"[─━═▀▄▔▁╌┄-]{8}"
#: What points at the selected choice. A bullet may do so too, but also begins a reply.
POINTERS, BULLETS = "❯›>▸▶►→➜➤»▷⏵", "●◉•◆■⦿*○◯◇□☐☑✓✔"
PROMPT = r"[>❯›➜λ»▶]"
#: A prompt that names who is to speak.
NAMED_PROMPT = r"^\W{0,3}(?i:user|you|human):(?: |$)"
SHELL_PROMPT = r"(?:\S{1,80} ){0,2}\S{0,80}[$#❯](?: |$)"

YES = (
    r"(?:Yes|Allow|Approve|Accept|Trust|Grant|Permit|Always (?:allow|approve))\b"
    r"|(?:yes|allow|approve)$|允许|是\b|許可|はい"
)
NO = (
    r"No(?:$|[,.;:!]| [(\[—–-]| thanks| and )|(?:Deny|Reject|Decline|Refuse|Disallow|Don['’]t|Do not)\b"
    r"|(?:no|deny|reject)$|拒绝|否\b|拒否|いいえ"
)
#: Other programs have these too, so one alone makes no approval.
GO_ON = r"(?:Continue|Proceed|Confirm|Run|Execute|Apply|OK|Once|Implement|Build|Save)\b"
TURN_BACK = r"(?:Cancel|Skip|Abort|Exit|Quit|Back|Stop|Block|Never|Not now|Keep|Stay|Discard)\b"
#: As against the plain yes that answers any question.
LEAVE = r"(?:Allow|Approve|Always|Run|Yes,)"
OWN_ANSWER = (
    r"(?i)other\b|something else|none of the|(?:type|enter|write) (?:\w+ ){0,2}(?:own|some|custom|answer)|custom"
)
QUESTION = r"\S ?[?？]$|\S[?？]\s"
ASKS_FOR_A_NUMBER = r"(?i)\b(?:choice|choose|select|option|enter|number)\b.{0,80}[:>?] ?$"
ASKS_LEAVE = r"(?i)permission\b|approv(?:e|al)\b|confirmation|\btrust\b|wants? to|like to|allow .{0,60} to\b"
MENU_KEYS = (
    r"(?i)[⇆⇅↕]|↑.{0,3}↓|↓.{0,3}↑|←.{0,3}→|\barrows?\b|up/down"
    r"|(?:\benter|\breturn|[↵⏎])\W{1,3}(?:to )?(?:select|confirm|choose|accept|continue)"
)
NEEDS_YOU = r"(?i)\b(?:required|needed|requested|wants to)\b"
SLASH = rf"[ {BORDERS}]{{0,8}}(?:\S\s{{1,3}})?/[a-z][\w:-]*(?:\s|$)"
PICKER_TITLE = r"(?i)(?:(?:select|choose|switch|change) (?:\w+ )?(?:model|theme|session|agent)|settings|commands)\b"
#: How many of a list's rows fit what has been typed.
FILTER_COUNT = r"(?m)^\W{0,6}\d+/\d+(?: \(\d+\))? ─"

INTERRUPT_HINT = (
    r"(?i)(?:press |hit )?(?:\besc(?:ape)?|\bctrl[+-]c|\^c)\b(?:[ /+]{1,3}(?:esc|again|twice|ctrl[+-]c))?[\]:]? {1,2}"
    r"(?:to )?(?:interrupt|cancel|stop|abort|pause)\b"
)
DOING = r"\b[A-Z][\w'-]{1,20}ing\b"
ELLIPSIS = r"…|\.\.\."
STOPWATCH = r"\b\d+(?:\.\d)? ?s\b"
JUST_STARTED = r"(?<![\w.])(?<![hm] )[01](?:\.\d)? ?s\b"
SERVING = (
    r"(?i)\b(?:listening|serving|running|started|available|ready|local|server)\b.{0,60}"
    r"(?:https?://|\bport:? \d|(?:localhost|\d|\]| ):\d{2,5}\b)|watching for (?:file )?changes"
)
