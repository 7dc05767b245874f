import pytest

from termvis.config.settings import Remote
from termvis.remotes.commands import to_serve


@pytest.mark.parametrize(
    ("command", "is_openssh"),
    [("ssh box", True), ("env A=1 /usr/bin/ssh box", True), ("gcloud compute ssh box --", False)],
)
def test_only_openssh_is_given_its_options(command, is_openssh):
    words = to_serve(Remote("box", tuple(command.split())))
    assert ("BatchMode=yes" in words, words[-2:]) == (is_openssh, ["remote", "serve"])
