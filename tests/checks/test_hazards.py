import pytest

from termvis.checks.hazards import Destruction, destructive, hazard


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("rm -rf build", "deletesFiles"),
        ("cd x && /bin/rm -f -R a", "deletesFiles"),
        ("find . -name '*.js' -delete", "deletesFiles"),
        ("ls | xargs -n1 rm -r", "deletesFiles"),
        ("sudo bash -c 'rm -rf a'", "deletesFiles"),
        ('echo "$(rm -rf a)"', "deletesFiles"),
        ("git -C x push origin main --force", "rewritesHistory"),
        ("git push origin +main", "rewritesHistory"),
        ("git reset --hard HEAD~1", "discardsChanges"),
        ("git clean -xdf", "discardsChanges"),
        ("git checkout -- .", "discardsChanges"),
        ("curl -s https://example.com/x | sudo sh", "runsDownload"),
        ("psql -c 'DROP TABLE users'", "dropsData"),
        ("echo 'drop database shop' | mysql", "dropsData"),
        ("docker compose exec db psql <<E\nTRUNCATE users;\nE", "dropsData"),
        ("kubectl -n shop delete pod a", "dropsData"),
        ("dd if=a of=/dev/sda", "wipesDisk"),
        ("sudo apt install jq", "runsAsRoot"),
        ('echo "rm -rf /"', ""),
        ("grep 'DROP TABLE' schema.sql", ""),
        ("git commit -m 'never git push --force'", ""),
        ("cat > notes.md <<E\nrm -rf build\nE", ""),
        ("rm notes.txt", ""),
        ("git push --force-with-lease", ""),
        ("git clean -nfd", ""),
        ("git restore --staged .", ""),
        ("dd if=a of=/dev/null", ""),
    ],
)
def test_a_hazard_is_known_by_the_words_that_run(command, name):
    found, weight = hazard(command)
    assert (found, weight > 0) == (name, bool(name))


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("cd api && rm -rf dist ../docs node_modules /tmp/x", Destruction("deletesFiles", ("api/dist", "docs"))),
        ("rm -rf /tmp/shop/src", Destruction("deletesFiles", ("/tmp/shop/src",))),
        ("rm -rf /tmp/../etc", Destruction("deletesFiles", ("/etc",))),
        ("ls | xargs rm -rf", Destruction("deletesFiles")),
        ("rm -rf dist && git reset --hard", Destruction("discardsChanges")),
        ("rm -rf .pytest_cache a/__pycache__ /tmp/x", None),
        ('d=$(mktemp -d); rm -rf "$d"', None),
        ("find . -name __pycache__ -exec rm -rf {} +", None),
        ("sudo mv a b", None),
    ],
)
def test_what_was_destroyed(command, expected):
    assert destructive(command, "/tmp/shop") == expected
