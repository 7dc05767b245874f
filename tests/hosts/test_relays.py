import pytest
from hypothesis import given
from hypothesis import strategies as st

from termvis.hosts.relays import is_interactive, relay_of


@pytest.mark.parametrize(
    ("line", "place"),
    [
        ("ssh box", "ssh:box"),
        ("/usr/bin/ssh -tp 22 -i key -oUser=me -A me@box claude", "ssh:box"),
        ("mosh-client -# box | 10.0.0.1 60001", "mosh"),
        ("docker exec -it dev bash", "docker"),
        ("docker --context far run --rm -ti image", "docker"),
        ("docker compose exec app claude", "docker"),
        ("docker start -ai dev", "docker"),
        ("podman run --tty=true -i image", "podman"),
        ("kubectl -n shop exec -i -t pod -- sh", "kubectl"),
        ("node /lib/@devcontainers/cli/devcontainer.js exec --workspace-folder . claude", "devcontainer"),
        ("tmux", "tmux"),
        ("tmux -u -L inner attach -t work", "tmux"),
        ("screen -r", "screen"),
        ("docker build -t image .", None),
        ("docker logs -ft dev", None),
        ("docker run --rm image pytest", None),
        ("kubectl get pods", None),
        ("devcontainer up", None),
        ("tmux -L new list-panes", None),
        ("man ssh", None),
        ("scp file box:", None),
    ],
)
def test_which_programs_are_relays(line, place):
    relay = relay_of(line.split())
    assert (relay and relay.place) == place


@pytest.mark.parametrize(
    ("line", "takes_the_terminal"),
    [
        ("ssh box", True),
        ("ssh -F /dev/null -o User=me -t -q -p 60022 127.0.0.1 -- cd shop; exec bash", True),
        ("ssh box -t claude", True),
        ("docker exec -it dev bash", True),
        ("ssh -o SendEnv=GIT_PROTOCOL git@box git-receive-pack shop.git", False),
        ("ssh -otest box rsync --server -vlogDtpr . shop", False),
        ("ssh -W db:22 jump", False),
        ("ssh -fNL 5432:db:5432 box", False),
        ("ssh -G box", False),
        ("docker compose run app pytest", False),
    ],
)
def test_which_relays_count_whatever_has_started_them(line, takes_the_terminal):
    assert is_interactive(line.split()) == takes_the_terminal


@given(st.sampled_from(["ssh", "tmux", "docker", ""]), st.lists(st.text("-@pt \x1b", max_size=4)))
def test_any_arguments_give_a_printable_place_or_none(name, arguments):
    relay = relay_of([name, *arguments])
    assert relay is None or relay.place.isprintable()
