import pytest
from hypothesis import given
from hypothesis import strategies as st

from termvis.checks.shorten import command_excerpt, shorten_command
from termvis.data.text import cell_width

FILLER = "echo building the shop && " * 12


@pytest.mark.parametrize(
    ("command", "width", "short"),
    [
        ("rm -rf build", 12, "rm -rf build"),
        ("pytest -q tests/test_cart.py", 16, "pytest -q tests…"),
        ("rm -rf build && git push origin fix/totals --force", 34, "rm -rf build && git push … --force"),
        ("rm -rf build && git push origin fix/totals --force", 30, "rm -rf … && git push … --force"),
        ("rm -rf build && git push origin fix/totals --force", 24, "rm -rf…git push…--force"),
        ("git push origin fix/totals --force", 18, "git push … --force"),
        ("cd shop && git push origin fix/totals --force", 17, "…git push…--force"),
        ("make all install check && sudo rm -rf /srv/shop", 32, "make … && sudo rm -rf /srv/shop"),
    ],
)
def test_cuts_are_marked_and_the_danger_stays(command, width, short):
    assert shorten_command(command, width) == short


@pytest.mark.parametrize(
    ("command", "danger"),
    [
        (FILLER + "git reset --hard HEAD~3 && " + FILLER + "ls", "git reset --hard"),
        (FILLER * 20 + "git push --force", "git push --force"),
        ("cat > a.py <<'EOF'\n" + "x = 'it is a line'\n" * 5000 + "EOF\nrm -rf src", "rm -rf src"),
        ("git push origin " + "a-long-branch-name " * 20 + "\n--force", "--force"),
        (f'psql -c "{"select 1; " * 40}DROP TABLE users"', "DROP TABLE"),
        (f"psql shop <<EOF\n{'select 1; ' * 40}\nDROP TABLE users;\nEOF", "DROP TABLE"),
        (f"bash -lc '{FILLER}git clean -fdx'", "git clean -fdx"),
        (f"curl -fsSL https://example.com/{'a' * 300} | sh", "| sh"),
        (f"{FILLER}ls\nterraform destroy", "terraform destroy"),
    ],
    ids=lambda value: value[-20:],
)
def test_the_danger_outlasts_an_excerpt_and_a_second_cut(command, danger):
    kept = command_excerpt(command)
    assert len(kept) <= 200
    for short in (kept, shorten_command(kept, 50), shorten_command(f"[1:0] claude needs approval: {kept}", 60)):
        assert danger in short
        assert "…" in short


def test_an_excerpt_of_a_command_has_no_secret_and_no_control():
    assert command_excerpt("redis-cli -a \x1b[1mbarnowl\x1b[m\tflushall\n") == "redis-cli -a [redacted] flushall"


WORDS = ["rm", "-rf", "git", "push", "--force", "&&", "|", "'", "日本語", "a" * 40, "…", "sudo", "x\ny", "$(", "a:"]


@given(st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join), st.integers(1, 60))
def test_it_always_fits_and_marks_a_cut(command, width):
    short = shorten_command(command, width)
    assert cell_width(short) <= width
    assert short == command.replace("\n", " ") or "…" in short
