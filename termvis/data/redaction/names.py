"""What the name of a variable, key, header or option says of its value."""

from enum import IntEnum
from functools import lru_cache

from termvis.data.redaction.values import compiled


class Secrecy(IntEnum):
    NO = 0
    MAYBE = 1  # only if the value looks random: `key`, `token_for_ci`
    LIKELY = 2  # if it is assigned, as the word has other meanings in a sentence: `token`
    SURE = 3  # `api_key`
    PASSWORD = 4  # also if a quoted value merely follows it, as in SQL


#: Each name that tells of a secret holds one of these.
STEMS = "pass|pw|secret|token|key|auth|cred|cookie|sig|sess|salt|pat(?![a-z])|jwt|psk|bearer|code|mnemonic"

_KEYS = "api|access|priv(?:ate)?|account|secret|signing|encryption|master|licen[sc]e|app|auth|shared|admin|jwt|hmac|aes"
_OTHER_KEYS = "primary|foreign|sort|partition|cache|public|pub|publishable|idempotency|object|s3|host|row|hash|project"
#: For the end of a name, in lower case with `_` between its words. The first that fits decides.
_ENDINGS = (
    (rf"(?:^|_)(?:(?:{_OTHER_KEYS})_key|(?:page|next|continuation|eos|bos|pad|unk|cancellation)_token)", Secrecy.NO),
    (r"passw(?:or)?d|pass_?phrase|requirepass|masterauth|rootpw|mnemonic", Secrecy.PASSWORD),
    (rf"(?:{_KEYS})_?key(?:_base|_data)?|(?:store|key|ssh|db|pg)pass|_(?:pass|pwd?|psk|secret)|.token", Secrecy.SURE),
    (r"(?:^|_)(?:pwd|auth|authorization|credentials?|creds|psk|passcode|passin|passout)|secret|token", Secrecy.LIKELY),
    (r"(?:^|_)(?:pass|pw|key|sig|signature|salt|pat|jwt|oauth|bearer|cookie|session)|sess(?:ion)?_?id", Secrecy.MAYBE),
    (r"(?:api_?keys|secrets|passwords|(?:auth|access|recovery)_code)", Secrecy.MAYBE),
)
_SAME = r"(?:_(?:\d+|value|b|base|hex|plain|plaintext|raw|old|new|prod|dev|staging|live|confirm(?:ation)?))+$"
#: After the word that tells of a secret, one of these makes the name that of something else.
_ABOUT = """file path dir url uri endpoint name id ids arn ref type kind count length len size limit ttl timeout env var
    stdin fd policy algorithm alg method mode provider format prefix field version expiry expires at error exception
    user username host server domain region service test tests spec py js ts tsx jsx go rs rb java json yml yaml txt md
    pem sh c h cpp php html alias pair vault store helper fingerprint sock
    enabled required seconds minutes days hasher"""
_ABOUT_WORDS = frozenset(_ABOUT.split())
_SWITCHES = frozenset(("no", "ask", "with", "skip", "use", "show", "has", "is", "prompt", "generate", "allow"))


@lru_cache(maxsize=512)
def secrecy(name: str) -> Secrecy:
    words = [word.lower() for word in compiled(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+").findall(name)]
    if not words or words[0] in _SWITCHES:
        return Secrecy.NO
    words = compiled(_SAME).sub("", "_".join(words)).split("_")
    for count in range(len(words), max(0, len(words) - 4), -1):
        head = "_".join(words[:count])
        found = next((level for ending, level in _ENDINGS if compiled(f"(?:{ending})$").search(head)), None)
        if found is not None:
            if count == len(words):
                return Secrecy.LIKELY if name in ("PASS", "PW") else found
            # More follows the telling word: a variable such as `PASSWORD_ADMIN`, or code such as `password_field`.
            return min(found, Secrecy.LIKELY if name.isupper() and found == Secrecy.PASSWORD else Secrecy.MAYBE)
        if words[count - 1] in _ABOUT_WORDS:
            break
    return Secrecy.NO
