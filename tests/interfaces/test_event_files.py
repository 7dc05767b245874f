import json
import os
import random

from termvis.sidecar.api import event_files
from tests.interfaces.test_json_rpc import noise
from tests.tmux_server import until


def append(text, session="job"):
    with open(os.path.join(event_files.folder(), f"{session}.jsonl"), "ab") as file:
        file.write(text if isinstance(text, bytes) else text.encode())


def kinds(sidecar):
    return [signal["kind"] for signal in sidecar.call("soul.tick", sessionId="job")["signals"]]


def test_a_half_line_waits_a_bad_one_is_skipped_and_none_is_taken_twice(start_sidecar):
    sidecar = start_sidecar()
    append('\ufeff{"kind": "one"}\r\n{"kind": "tw')
    until(lambda: kinds(sidecar) == ["one"])
    append('o"}\nnot json\n' + "x" * (3 << 20) + '\n{"reply": "Done here."}\n{"kind": "three"}\n')
    until(lambda: kinds(sidecar) == ["one", "two", "three"])
    assert sidecar.call("soul.tick", sessionId="job")["says"]["main"] == "Done here."
    assert sidecar.errors.read_text().count("skipped a line") == 2
    sidecar.stop()
    append('{"kind": "four"}\n')
    again = start_sidecar()
    until(lambda: kinds(again) == ["four"])
    os.truncate(os.path.join(event_files.folder(), "job.jsonl"), 0)
    append('{"kind": "five"}\n')
    until(lambda: kinds(again) == ["four", "five"])


def test_however_the_writes_are_split_each_line_comes_once():
    dice, lines = random.Random(3), [b"%d" % number * (number % 7) + b"." for number in range(300)]
    data, taken = b"\n".join(lines) + b"\n", []
    while data:
        cut = dice.randint(1, 40)
        append(data[:cut])
        data, taken = data[cut:], taken + (event_files.take_lines("job", 0) or [])
    assert list(filter(None, taken)) == lines


def test_fuzzing(sidecar):
    dice = random.Random(5)
    for _ in range(400):
        append(dice.choice([json.dumps(noise(dice)).encode(), dice.randbytes(30)]) + b"\n")
    append('{"kind": "last"}\n')
    until(lambda: "last" in kinds(sidecar))


def test_a_line_for_a_pane_shows_in_its_rail(tmux):
    tmux.attach()
    tmux.puppet("termvis", "tmux", "--").reaches("idle")
    append('{"reply": "The deploy is through."}\n[]\n', "%0")
    until(lambda: all(text in tmux.screen(tmux.rail()) for text in ("The deploy is through.", "skipped a line")))


def test_a_damaged_cursor_is_reported_and_holds_up_no_other_file(start_sidecar):
    for session, damage in (("a", "[]"), ("z", '{"offset": "x"}')):
        append('{"kind": "lost"}\n', session)
        with open(os.path.join(event_files.folder(), ".cursors", session), "w") as cursor:
            cursor.write(damage)
    append('{"kind": "one"}\n')
    sidecar = start_sidecar()
    until(lambda: kinds(sidecar) == ["one"] and sidecar.errors.read_text().count("is damaged") == 2)
