import gzip
import lzma

import pytest

from termvis.emulator.cast import MAX_LINE, read_cast
from termvis.errors import TermvisError

HEADER = b'{"version": 2, "width": 80, "height": 24, "command": "codex", "timestamp": 1700000000}\n'
V2 = HEADER + '[0.1, "o", "中\u2028"]\n[0.3, "r", "90x30"]\n[1, "m", ""]\n'.encode()
V3 = """{"version": 3, "term": {"cols": 80, "rows": 24}, "command": "codex", "timestamp": 1700000000}
# a comment
[0.1, "o", "中\u2028"]
[0.2, "r", "90x30"]
[0.7, "m", ""]
""".encode()
EVENTS = [(0.1, "o", "中\u2028"), (0.3, "r", "90x30"), (1.0, "m", "")]
SOUND = {
    "v2.cast": V2,
    "v3.cast": V3,
    "v2.cast.xz": lzma.compress(V2),
    "V3.CAST.GZ": gzip.compress(V3),
    "windows.cast": b"\xef\xbb\xbf" + V2.replace(b"\n", b"\r\n") + b"\r\n",
    "no-last-newline.cast": V2.rstrip(),
    "killed.cast": V2 + b'[2, "o", "cut sh',
    "killed-in-a-character.cast": V2 + b'[2, "o", "\xe4\xb8',
}
FAULTY = {
    "empty": (b"", "line 1: no asciicast header"),
    "text": (b"hello", "line 1: not valid JSON"),
    "no header": (b'[0, "o", "a"]\n', "line 1: no asciicast header"),
    "v1": (b'{"version": 1}\n', "line 1: only asciicast v2 and v3"),
    "no size": (b'{"version": 3, "term": 4}\n', "line 1: the terminal must have"),
    "huge size": (HEADER.replace(b"80", b"99999"), "line 1: the terminal must have 1 to 1000 columns"),
    "command": (HEADER.replace(b'"codex"', b"[1]"), "line 1: the command"),
    "timestamp": (HEADER.replace(b"1700000000", b'"now"'), "line 1: the timestamp"),
    "cut in the middle": (HEADER + b'[0, "o", "a\n[1, "o", "b"]\n', "line 2: not valid JSON"),
    "Latin-1": (HEADER + b'[0, "o", "\xe9"]\n', "line 2: not valid UTF-8"),
    "nested": (HEADER + b"[" * 100_000 + b"\n", "line 2: not valid JSON"),
    "shape": (V3 + b'[0, "o"]\n', "line 6: an event must be"),
    "negative time": (HEADER + b'[-1, "o", ""]\n', "line 2: the time"),
    "time not a number": (HEADER + b'[NaN, "o", ""]\n', "line 2: the time"),
    "endless time": (HEADER + b'[1e300, "o", ""]\n', "line 2: the time"),
    "resize": (HEADER + b'[0, "r", "wide"]\n', "line 2: a resize must be"),
    "resize to nothing": (HEADER + b'[0, "r", "0x0"]\n', "line 2: the terminal must have"),
}


def read(folder, content, name="a.cast"):
    (folder / name).write_bytes(content)
    cast = read_cast(folder / name)
    return cast._replace(events=list(cast.events))


@pytest.mark.parametrize("name", SOUND)
def test_each_form_gives_the_same_recording(tmp_path, name):
    cast = read(tmp_path, SOUND[name], name)
    assert cast == (80, 24, "codex", 1700000000, EVENTS)
    assert cast.events[1].size == (90, 30)


@pytest.mark.parametrize("name", FAULTY)
def test_a_fault_is_named_with_its_line(tmp_path, name):
    content, message = FAULTY[name]
    with pytest.raises(TermvisError, match=f"a.cast, {message}"):
        read(tmp_path, content)


def test_a_line_past_the_limit_is_refused(tmp_path):
    with pytest.raises(TermvisError, match="line 2: longer than the limit of 16 MB"):
        read(tmp_path, gzip.compress(HEADER + b"x" * (MAX_LINE + 1), 1), "a.cast.gz")


@pytest.mark.parametrize("name", ["v2.cast.xz", "V3.CAST.GZ"])
def test_damaged_compression_is_named(tmp_path, name):
    for content in (SOUND[name][:-20], V2):
        with pytest.raises(TermvisError, match=r"line \d: the compressed data is damaged"):
            read(tmp_path, content, name)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(TermvisError, match=r"cannot read .*gone.cast: No such file"):
        read_cast(tmp_path / "gone.cast")


def test_events_are_read_only_when_asked_for(tmp_path):
    (tmp_path / "a.cast").write_bytes(V2 + b"rubbish\n")
    assert next(read_cast(tmp_path / "a.cast").events) == EVENTS[0]


def test_time_never_runs_backwards_and_text_can_be_encoded(tmp_path):
    cast = read(tmp_path, b'{"version": 2, "width": 1, "height": 1}\n[2, "o", "\\ud83d"]\n[1, "i", "a"]\n')
    assert cast == (1, 1, "", None, [(2, "o", "\ufffd"), (2, "i", "a")])
