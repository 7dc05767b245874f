from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from termvis.errors import TermvisError
from termvis.trace.tapes.reader import read_tape

seeded = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(text):
    Path("a.tape").write_bytes(text.encode())
    return read_tape(Path("a.tape"))


def steps(text):
    return [step[1:] for step in read(text).steps]


def typed(text, pace=0.05):
    return ("type", text, pace, 1)


def key(name, pace=0.05, repeats=1):
    return ("key", name, pace, repeats)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('Type "ls" Sleep 1s Enter', [typed("ls"), ("sleep", "", 1, 1), key("Enter")]),
        ("""Type "a" 'b "c"' `d'e` Enter Enter 2""", [typed('a b "c" d\'e'), key("Enter"), key("Enter", repeats=2)]),
        ('Type"a#b"# why', [typed("a#b")]),
        ("Type ls Enter", [typed("ls"), key("Enter")]),
        ('Type ""', [typed("")]),
        ('Type @ 10 ms "a" Type@.1"b" Left@1s 3', [typed("a", 0.01), typed("b", 0.1), key("Left", 1, 3)]),
        ('Set TypingSpeed 0.2 Type "a" Set TypingSpeed 100 Tab', [typed("a", 0.2), key("Tab", 0.1)]),
        (r'Type "curl \" Enter Type "-s \"', [typed("curl \\"), key("Enter"), typed("-s \\")]),
        (r'Type "echo \"a b\" \\" Enter', [typed('echo "a b" \\'), key("Enter")]),
        (r'Type "echo \"# a\"" # why', [typed('echo "# a"')]),
        (r'Type "a\\b\n"', [typed(r"a\\b\n")]),
        ('Ctrl + C Alt+"." Alt+# Ctrl+Shift+p 2', [key("C-c"), key("M-."), key("M-#"), key("C-p", repeats=2)]),
        ('Copy "a" "b" Paste Paste', [typed("a b", 0)] * 2),
        ("Wait Wait+Screen@120 /a\\/ #b/", [("wait+line", ">$", 15, 1), ("wait+screen", "a\\/ #b", 120, 1)]),
        ("Set WaitTimeout 1m Set WaitPattern /[[:digit:]]\\z/ Wait+Line", [("wait+line", "[0-9]\\Z", 60, 1)]),
        (
            'Expect "a" timeout=2s Expect b 300 Expect c',
            [("expect", *it, 1) for it in (("a", 2), ("b", 0.3), ("c", 5))],
        ),
        (
            "Screenshot Screenshot end.png Hide",
            [("screenshot", "", 0, 1), ("screenshot", "end.png", 0, 1), ("hide", "", 0, 1)],
        ),
        ('Set Theme {\n  "name": "a } b",\n  "red": "#f00"\n} Enter', [key("Enter")]),
        ("Set Theme Catppuccin Mocha Set LoopOffset 20% ScrollUp@1s 3 Enter", [key("Enter")]),
    ],
)
def test_commands(text, expected):
    assert steps(text) == expected


@pytest.mark.parametrize(
    ("time", "seconds"),
    [("2", 2), (".5", 0.5), ("19.9", 19.9), ("100", 0.1), ("50ms", 0.05), ("50 S", 50), ("1.5m", 90), ('"2s"', 2)],
)
def test_times(time, seconds):
    assert steps(f"Sleep {time}") == [("sleep", "", seconds, 1)]


@pytest.mark.parametrize(
    ("top", "size"),
    [
        ("", (80, 24)),
        ("Set Width 399 Set Height 149 Set FontSize 40", (399, 149)),
        ("Set Columns 500 Set Rows 200 Output a.gif", (500, 200)),
        ("Output a.gif", (75, 16)),
        ("Set Height 225", (75, 3)),
        ("Set Width 1200 Set Height 30", (75, 30)),
        ("Set Width 300 Set Height 120 Set Padding 0 Output a.mp4", (19, 3)),
        ("Set Width 1200 Enter Set FontSize 8", (75, 16)),
    ],
)
def test_a_size_is_in_cells_or_in_pixels(top, size):
    tape = read(f"{top} Enter")
    assert (tape.cols, tape.rows) == size
    assert any("in pixels" in note for note in tape.notes) == (size[0] < 80)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("Sleep 120\nSleep 500", "a.tape, line 1: 120 has no unit, and is taken as 120ms"),
        ('Type@10 "a"', "a.tape, line 1: 10 has no unit, and is taken as 10s"),
        ("Enter\nEnv A b", "a.tape, line 2: Env holds from the start of the tape, as in VHS"),
        (r'Type "a\\b"', r"a.tape, line 1: both backslashes of \\ are typed, as in VHS"),
        ('Type "ls\u00a0-l"', "a.tape, line 1: a no-break space is typed as it is, and a shell takes it for no space"),
        ("Output a.rec Output b.rec Enter", "a.tape, line 1: a tape makes one trace, so a.rec is not written"),
        (
            "Set Margin 1 Set Margin 2 Enter ScrollUp",
            "a.tape: a trace is no video, so these are passed over: Margin, scrolling",
        ),
    ],
)
def test_what_could_be_read_another_way_is_said_once(text, note):
    assert read(text).notes == [note]


def test_a_source_is_beside_the_tape_or_else_in_the_working_folder():
    Path("demo").mkdir()
    texts = {"demo/a.tape": "Source b.tape Source demo/c.tape", "demo/b.tape": "Up", "demo/c.tape": "Down"}
    for name, text in (texts | {"b.tape": "Left"}).items():
        Path(name).write_text(text)
    tape = read_tape(Path("demo/a.tape"))
    assert [step.text for step in tape.steps] == ["Up", "Down"]
    assert tape.notes == ["demo/a.tape, line 1: demo/b.tape is read, and not b.tape"]


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ('Type "open', "quote is not closed"),
        ("Type 'don't'", "quote is not closed"),
        ("Type “curly”", "curly"),
        ("Type two words", "all of the text in quotes"),
        ("Type go up", "all of the text in quotes"),
        ("Type Enter", "all of the text in quotes"),
        ('Type "ls" Entre', "no command or key called 'Entre'"),
        (r'Type "a\" # b"', "backticks"),
        ("// a comment", "a comment begins with #"),
        ("\u200bEnter", "invisible character, U.200B"),
        (" " * 300 + "...", "no command or key called '...'"),
        ("Ctrl+%", "no key called"),
        ("Shift+1", "depends on the keyboard"),
        ("Enter 0", "whole number"),
        ("Enter 3s", "whole number"),
        ("Sleep soon", "not a time"),
        ("Sleep 1,5", "not a time"),
        ("Sleep 1m30s", "not a time"),
        ("Sleep 2 seconds", "no command or key called 'seconds'"),
        ("Sleep 20", "write 20s or 20ms"),
        ("Set TypingSpeed 99", "write 99s or 99ms"),
        ('Wait "text"', "/pattern/"),
        ("Wait 5s", "/pattern/"),
        ("Wait+Word /a/", "/pattern/"),
        ("Wait /(/", "not a regular expression"),
        ("Wait /[[:^alpha:]]/", "not a regular expression"),
        ("Paste", "nothing has been copied"),
        ("Env A=b", "Env NAME"),
        ("Env A b c", "Env NAME"),
        ("Set Width 90", "before the first command"),
        ("Set Colour red", "no setting"),
        ('Set Theme { "a": "b"', "not closed"),
        ("Require no-such-program", "is required"),
        ("Source a.tape", "sources itself"),
        ("Source b.tape", "b.tape, line 1: .*sources itself"),
        ("Source none.tape", "cannot read"),
        ("Screenshot taken.png", "is taken"),
        ("Output demo", "NAME.rec"),
    ],
)
def test_a_mistake_is_named_by_its_line(line, why):
    Path("b.tape").write_text("Source ./a.tape")
    Path("taken.png").touch()
    with pytest.raises(TermvisError, match=f"^a.tape, line 4: .*{why}"):
        read(f"Set Theme {{\n}}\nEnter\n{line}\n")


def test_tapes_that_source_each_other_twice_over_reach_a_limit():
    for depth in range(30):
        Path(f"{depth}.tape").write_text(f"Source {depth + 1}.tape " * 2 + "#" * 10_000)
    Path("30.tape").write_text("Enter")
    with pytest.raises(TermvisError, match="longer than the limit"):
        read("Source 0.tape")


@st.composite
def commands(draw):
    """A command in one of its spellings, and its step."""
    case, count = draw(st.sampled_from([str, str.lower, str.upper])), draw(st.integers(1, 19))
    time = draw(st.sampled_from([f"{count}", f"{count}s", f"{count}.0 s", f"{count}000ms"]))
    quote = draw(st.sampled_from("\"'`"))
    text = draw(st.text(" \t#@/{}'\"`“aé你\u2028\x0c".replace(quote, "")))
    spellings = [
        (f"{case('Type')} {quote}{text}{quote}", typed(text)),
        (f"{case('Type')}@{time} {quote}{text}{quote}", typed(text, count)),
        (f"{case('Sleep')} {time}", ("sleep", "", count, 1)),
        (f"{case('Space')}@{time} {count}", key("Space", count, count)),
        (case("Ctrl+S"), key("C-s")),
        (f"{case('Wait+Screen')}@{time} /a #'/", ("wait+screen", "a #'", count, 1)),
        (case("Show"), ("show", "", 0, 1)),
    ]
    return draw(st.sampled_from(spellings))


GAPS = st.sampled_from([" ", "\t", "\u00a0", "\n", "\r\n", "\r", " \n\n  ", " # it's \"Enter\n", "\n#Type 'a'\r\n"])


@seeded
@given(st.sampled_from(["", "\ufeff"]), st.lists(st.tuples(commands(), GAPS), min_size=1))
def test_a_tape_means_the_same_however_it_is_spelled_and_saved(start, parts):
    assert steps(start + "".join(text + gap for (text, _), gap in parts)) == [step for (_, step), _ in parts]


WORDS = "Type Sleep Set Wait Expect Env Copy Output Screenshot Source Theme Shell Width FontSize Ctrl Enter timeout="
PIECES = [*WORDS.split(), *" \n\0\"'`“\\/#@+{}[(~.-", " ", " ", "1", "0", "999999999999", "ms", "a.png", "~a"]


@settings(seeded, max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=12))
def test_any_text_is_read_or_refused_in_one_line(pieces):
    try:
        assert read("".join(pieces)).steps
    except TermvisError as error:
        assert str(error).startswith("a.tape") and str(error).isprintable()
