import os
import signal
import subprocess
import sys
from math import inf

import psutil
import pytest

from termvis.hosts.recognise import program
from termvis.system import processes
from termvis.system.processes import Processes
from tests.tmux_server import until

pytestmark = pytest.mark.usefixtures("system")


@pytest.fixture
def child(tmp_path):
    script = tmp_path.resolve() / "Application Support/claude"
    script.parent.mkdir()
    script.write_text("held = open(__file__); print(flush=True); input()")
    argv, pipe = [sys.executable, str(script), "two words"], subprocess.PIPE
    with subprocess.Popen(argv, cwd=script.parent, env={"WHERE": "a=b c"}, stdin=pipe, stdout=pipe) as process:
        process.stdout.readline()
        yield process
        process.kill()


def test_what_is_known_of_a_process_whose_path_has_a_space(child):
    script = child.args[1]
    assert Processes().arguments(child.pid)[1:] == [script, "two words"]
    assert program(Processes().arguments(child.pid)) == script
    assert processes.working_folder(child.pid) == os.path.dirname(script)
    assert processes.environment(child.pid)["WHERE"] == "a=b c"
    assert script in processes.open_files(child.pid)
    assert 0 <= processes.age(child.pid) < 60


def test_a_process_is_stopped_and_then_ends(child):
    assert not Processes().get(child.pid).is_stopped
    child.send_signal(signal.SIGSTOP)
    until(lambda: Processes().get(child.pid).is_stopped)
    child.kill()
    until(lambda: Processes().get(child.pid) is None)
    child.wait()


@pytest.mark.parametrize("pid", [0, 2**22 + 1, 10**30])
def test_nothing_is_known_of_a_process_that_is_not_there(pid):
    assert (Processes().get(pid), Processes().arguments(pid), processes.age(pid)) == (None, [""], inf)
    assert not (processes.working_folder(pid) or processes.environment(pid) or processes.open_files(pid))


def test_the_age_of_the_youngest_descendant():
    with subprocess.Popen(["sh", "-c", "cat; :"], stdin=subprocess.PIPE) as shell:
        (child,) = until(lambda: Processes().children(shell.pid))
        assert 0 <= Processes().youngest_age(shell.pid) < 60
        assert Processes().youngest_age(child) is None


def test_the_job_in_a_pane_is_found_without_a_list_of_all_processes(tmux):
    host, shell = tmux.puppet(), int(tmux.format("%0", "#{pane_pid}"))
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr(psutil._psplatform, "pids")
        assert list(Processes().foreground(shell)) == [host.pid]
        assert {host.pid, shell, tmux.pid} <= set(Processes().ancestry(host.pid))


@pytest.mark.parametrize("system", ["macos"], indirect=True)
def test_on_macos_another_users_process_is_known_by_its_name(child, monkeypatch):
    def refuse(process):
        raise psutil.AccessDenied(process.pid)

    monkeypatch.setattr(psutil.Process, "cmdline", refuse)
    (name,) = Processes().arguments(child.pid)
    assert name.lower().startswith("python")


@pytest.mark.parametrize("system", ["linux"], indirect=True)
def test_on_linux_children_are_found_where_the_kernel_does_not_list_them(child, monkeypatch):
    monkeypatch.setattr("termvis.system.processes.linux.LISTS_CHILDREN", False)
    assert child.pid in Processes().children(os.getpid()) and Processes().children(child.pid) == []
