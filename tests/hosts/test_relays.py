import pytest
from hypothesis import given
from hypothesis import strategies as st

from termvis.hosts.relays import relay_of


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


@given(st.sampled_from(["ssh", "tmux", "docker", ""]), st.lists(st.text("-@pt \x1b", max_size=4)))
def test_any_arguments_give_a_printable_place_or_none(name, arguments):
    relay = relay_of([name, *arguments])
    assert relay is None or relay.place.isprintable()
