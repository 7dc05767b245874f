import pytest

from termvis.config.settings import Remote
from termvis.remotes.commands import to_serve, without_unsafe_agent


@pytest.mark.parametrize(
    ("command", "is_openssh"),
    [("ssh box", True), ("env A=1 /usr/bin/ssh box", True), ("gcloud compute ssh box --", False)],
)
def test_only_openssh_is_given_its_options_and_the_agent(command, is_openssh):
    words = to_serve(remote := Remote("box", tuple(command.split())))
    assert without_unsafe_agent(remote, {"SSH_AUTH_SOCK": "/a"}) == ({"SSH_AUTH_SOCK": "/a"} if is_openssh else {})
    assert ("BatchMode=yes" in words, words[-2:]) == (is_openssh, ["remote", "serve"])
