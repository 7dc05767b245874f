"""Each stated limit, from just inside and far outside, in a process that has little memory and time."""

import resource
import struct
import subprocess
import sys
import zlib

import pytest

from tests.live.test_settings import configure
from tests.tmux_server import TERMVIS, environment


def confined(home, *arguments, **streams):
    def cap():
        if sys.platform == "linux":  # macOS refuses a limit below the gigabytes that every process has mapped
            resource.setrlimit(resource.RLIMIT_DATA, (400 << 20, 400 << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    argv, env = [TERMVIS, *map(str, arguments)], environment(home)
    return subprocess.run(
        argv, env=env, cwd=home, preexec_fn=cap, capture_output=True, text=True, timeout=90, **streams
    )


@pytest.mark.parametrize(
    ("text", "refusal"),
    [
        ("{" + " " * (2**20 - 2) + "}", ""),
        ("{" + "".join(f'"k{n}":1,' for n in range(80_000)) + "}", ""),
        ('{"x":' + "[" * 63 + "]" * 63 + "}", ""),
        ("{" + " " * 2**20 + "}", "1 MiB"),
        ('{"x":' + "[" * 64 + "]" * 64 + "}", "64 levels"),
        ("/* " * 300_000, "not valid JSON"),
        ('"\\' * 500_000, "not valid JSON"),
    ],
    ids=len,
)
def test_configuration(home, text, refusal):
    configure(home, text)
    done = confined(home, "settings")
    assert done.returncode == bool(refusal)
    assert not refusal or (refusal in done.stderr and done.stderr.count("\n") == 1)


@pytest.mark.parametrize(("side", "fits"), [(8000, True), (8001, False), (60_000, False)])
def test_an_image_of_64_megapixels(home, side, fits):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = zlib.compress(bytes((side + 1) * side if fits else 9))
    header = struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0)
    (home / "a.png").write_bytes(
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", rows) + chunk(b"IEND", b"")
    )
    done = confined(home, "render", "a.png")
    assert (done.returncode, "megapixels" in done.stderr) == (not fits, not fits)


def test_a_hook_payload_far_past_the_limit(home):
    with subprocess.Popen(["head", "-c", "600000000", "/dev/zero"], stdout=subprocess.PIPE) as source:
        done = confined(home, "hook", "claude", stdin=source.stdout)
        source.stdout.close()
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_a_recording_with_a_line_that_never_ends(home):
    with (home / "a.cast").open("wb") as cast:
        cast.write(b'{"version": 2, "width": 80, "height": 24}\n[0, "o", "')
        cast.truncate(600_000_000)
    done = confined(home, "replay", "a.cast")
    assert (done.returncode, done.stderr.count("\n"), "line 2" in done.stderr) == (1, 1, True)
