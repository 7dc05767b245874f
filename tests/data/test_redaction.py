import re
import textwrap
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from termvis.data.text import REDACTED, excerpt, redact

LINES = Path(__file__).parent / "lines"
#: In secrets.txt a made-up secret stands between ‹ and ›. These are filled in here, so that no scanner finds a key.
FILLED = {"": "Zq7xW2" + "mK9pL4", "hex": "0f3a9c1b" * 4}
BODY = "Zq7xW2mK9pL4" + "vN8rT3bY6cH1jF5dS0gA"
PREFIXES = ("sk-", "sk-proj-", "sk-ant-api03-", "sk_live_", "AIza", "ghp_", "github_pat_", "glpat-", "xoxb-", "hf_")
SHAPES = [
    *(f"with {prefix}‹{BODY}› now" for prefix in (*PREFIXES, "npm_")),
    "id AKIA‹ZQ7XW2MK9PL4VN8R›",
    f"see eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.‹{BODY}›",
    f"-----BEGIN RSA {'PRIVATE'} KEY-----\n‹{BODY}›\n-----END RSA PRIVATE KEY-----",
    f"‹{BODY}›\n‹{BODY}›\n-----END RSA PRIVATE KEY-----",
]
SECRETS = (LINES / "secrets.txt").read_text(encoding="utf-8").splitlines()
HARMLESS = (LINES / "harmless.txt").read_text(encoding="utf-8").splitlines()


def filled(marked):
    return re.sub("‹(.*?)›", lambda found: FILLED.get(found[1], found[1]), marked)


def leaks(marked, text):
    """Whether five characters of a secret are still there, on one row or across two."""
    shown, around = re.sub(r"[\s│]", "", text), re.sub(r"‹.*?›|\s", "", marked)
    secrets = [FILLED.get(one, one).replace(" ", "") for one in re.findall("‹(.*?)›", marked)]
    pieces = [secret[at : at + 5] for secret in secrets for at in range(len(secret) - 4)]
    assert pieces
    return any(piece in shown and piece not in around for piece in pieces)


def screens(line, width):
    rows = textwrap.wrap(line, width, break_on_hyphens=False)
    yield "\n".join(f"│ {row:{width}} │" for row in ["Run this?", *rows, "", "1. Yes"])
    yield "\n".join(line[at : at + width].rstrip() for at in range(0, len(line), width))


def test_secrets_go():
    assert [line for line in SECRETS + SHAPES if leaks(line, excerpt(filled(line)))] == []


def test_redacting_again_changes_nothing():
    once = [redact(filled(line)) for line in SECRETS + SHAPES]
    assert [line for line in once if redact(line) != line] == []


def test_what_is_no_secret_stays():
    assert [line for line in HARMLESS if redact(line) != line] == []


@pytest.mark.parametrize("width", [31, 40, 53, 76])
def test_secrets_go_also_where_a_screen_has_wrapped_them(width):
    wrapped = [(line, screen) for line in SECRETS + SHAPES[:-1] for screen in screens(filled(line), width)]
    done = [(line, screen, redact(screen)) for line, screen in wrapped]
    assert [after for line, _, after in done if leaks(line, after)] == []
    assert all(after.count("\n") == screen.count("\n") for _, screen, after in done)


@pytest.mark.parametrize(
    "marked",
    [
        "curl -H 'Authorization: ApiKey ‹›' localhost",
        "sshpass -p ‹› ssh -p 22 box",
        "Settings(api_key=SecretStr('‹›'), debug=True)",
        "curl 'localhost/v1?key=‹›&page=2'",
        "ssh db 'redis-cli -a ‹› ping' && rm -rf build",
        "TOKEN=‹›&&git push --force",
        "TOKEN=‹›;rm -rf build",
        "TOKEN=‹›|rm -rf build",
        'TOKEN="‹›$(rm -rf build)"',
        "echo Cookie: ‹a=barnowl›; rm -rf build",
        "grep -e '-----BEGIN RSA PRIVATE KEY-----' a.pem && TOKEN=‹› rm -rf build",
        "DB_PASSWORD=${OTHER:-‹›} make",
        "curl -H 'Cookie: ‹id=barn_owl›' x",
        "mysql -u root \\\n  -p‹› shop",
        "│ mysql -u root \\   │\n│   -p‹› shop       │",
    ],
)
def test_only_the_secret_goes(marked):
    assert redact(filled(marked)) == re.sub("‹.*?›", REDACTED, marked)


@pytest.mark.parametrize("marked", ["redis-cli -a '‹›'", '{"password": "‹›"}', "ALTER USER a PASSWORD '‹›'"])
def test_a_secret_that_is_cut_short_goes(marked):
    assert not leaks(marked, redact(filled(marked)[:-5] + "…"))


def test_a_long_secret_goes_whole():
    assert redact(f"TOKEN={BODY * 100} make") == f"TOKEN={REDACTED} make"


def test_rows_that_were_not_wrapped_are_not_joined():
    screen = "$ mongosh\n$ make -p all\n\nPassword:\nConnecting to the database at the usual address\n"
    assert redact(screen) == screen


PIECES = ["password", "--token", "mysql", "-p", "curl", "-u", "login", "echo", "x1", "Cookie", *" \n\\'\"=:|$(`│é"]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_keeps_its_rows(text):
    assert redact(text).count("\n") == text.count("\n")
