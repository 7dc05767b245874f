import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from termvis.data.text import excerpt, printable, redact

#: All made up. Each is a line, and the part of it that must not survive.
BODY = "Zq7xW2mK9pL4vN8rT3bY6cH1jF5dS0gA"
SECRETS = [
    *((f"with {prefix}{BODY} now", BODY) for prefix in (
        "sk-", "sk-proj-", "sk-ant-api03-", "sk_live_", "AIza", "ghp_", "github_pat_", "glpat-", "xoxb-", "hf_", "npm_",
    )),
    ("id AKIAZQ7XW2MK9PL4VN8R", "ZQ7XW2MK9PL4VN8R"),
    (f"jwt eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.{BODY}", BODY),
    (f"-----BEGIN RSA PRIVATE KEY-----\n{BODY}\n-----END RSA PRIVATE KEY-----", BODY),
    ("psql postgres://app:c0rrectH0rse@db/shop", "c0rrectH0rse"),
    (f"curl -H 'Authorization: Bearer {BODY}'", BODY),
    ("DB_PASSWORD=tr0ub4dor&3xyz make", "tr0ub4dor&3xyz"),
    (f'{{"client_secret": "{BODY}"}}', BODY),
    (f"export AWS_SECRET_ACCESS_KEY={BODY}/x", BODY),
    ("deploy --api-key hunter2hunter2", "hunter2hunter2"),
    ("mysql -u root -pSw0rdfish99 shop", "Sw0rdfish99"),
    ("curl -H 'Cookie: a=1; sid=Zq7xW2mK9pL4' x", "Zq7xW2mK9pL4"),
    ("curl -u admin:Letm3inplease https://x", "Letm3inplease"),
    (r'curl -d "{\"password\":\"Hunter2xyz\"}"', "Hunter2xyz"),
    ("'password' => 'Hunter2xyz'", "Hunter2xyz"),
    ('password := "Hunter2xyz"', "Hunter2xyz"),
    ('password: str = "Hunter2xyz"', "Hunter2xyz"),
    ('secretKey: "Hunter2xyz"', "Hunter2xyz"),
    ("curl -H 'Authorization: Hunter2xyz'", "Hunter2xyz"),
    ("echo Hunter2xyz | sudo -S make install", "Hunter2xyz"),
]  # fmt: skip


def leaks(text, secret):
    squeezed = "".join(text.replace("│", "").split())
    return any(secret[at : at + 7] in squeezed for at in range(len(secret) - 6))


@pytest.mark.parametrize(("line", "secret"), SECRETS)
def test_secrets_go_also_where_a_screen_has_wrapped_them(line, secret):
    assert not leaks(excerpt(line), secret)
    for width in range(24, 70):
        rows = textwrap.wrap(line, width, break_on_hyphens=False)
        boxed = "\n".join(f"│ {row:{width}} │" for row in rows)
        hard = "\n".join(line[at : at + width] for at in range(0, len(line), width))
        for screen in (boxed, hard):
            assert not leaks(redact(screen), secret), screen
            assert redact(screen).count("\n") == screen.count("\n")


@pytest.mark.parametrize(
    "line",
    [
        "FAILED tests/test_token.py::test_password - assert token == 1",
        "--- PASS: TestCart (0.00s)",
        "git checkout 3f786850e387550fdab836ed7e6dc881de23001b",
        "pip install scikit-learn task-runner-for-everything2",
        "https://example.com:8080/a/b@c",
        "test_refresh_token: same failure as on Tuesday",
        "12 passed in 2.38s",
    ],
)
def test_harmless_lines_stay(line):
    assert excerpt(line) == line


@given(st.text() | st.text("\x1b[]0;2Jm\x07\\a\u202e\x9b\n"))
def test_printable_text_has_no_control(text):
    assert not any(character < " " or "\x7f" <= character <= "\x9f" for character in printable(text))
    assert len(excerpt(text, 20)) <= 20
