"""A real sshd of our own, on loopback, with a throwaway key and port. A login there has a home of its own."""

import os
import shlex
import shutil
import socket
import subprocess
from pathlib import Path

from tests.tmux_server import environment, running, until

SSHD = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")


class Sshd:
    def __init__(self, folder: Path):
        self.folder, self.process = folder, None
        for key in ("host_key", "key"):
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        (folder / "known_hosts").write_text(f"[127.0.0.1]:{self.port} {(folder / 'host_key.pub').read_text()}")
        (folder / "sshd_config").write_text(
            f"ListenAddress 127.0.0.1:{self.port}\nHostKey {folder}/host_key\nAuthorizedKeysFile {folder}/key.pub\n"
            "PidFile none\nStrictModes no\nUsePAM no\nPermitUserRC no\nPrintMotd no\nMaxStartups 100\nAcceptEnv *\n"
            f"SetEnv HOME={folder}\nForceCommand exec /bin/sh {folder}/login\n"
        )
        (folder / "ssh_config").write_text(
            f"HostName 127.0.0.1\nPort {self.port}\nIdentityFile {folder}/key\n"
            f"IdentitiesOnly yes\nUserKnownHostsFile {folder}/known_hosts\nGlobalKnownHostsFile /dev/null\n"
        )
        self.ssh = ["ssh", "-F", str(folder / "ssh_config")]

    def leads_to(self, home, first="", **variables):
        """`first` is shell code that each login runs before its command."""
        words = shlex.join(f"{name}={value}" for name, value in environment(home, **variables).items())
        command = '"${SSH_ORIGINAL_COMMAND:-exec /bin/sh}"'
        (self.folder / "login").write_text(f"cd {home}\n{first}\nexec env -i {words} /bin/sh -c {command}\n")

    def start(self):
        if os.getuid() == 0:
            os.makedirs("/run/sshd", exist_ok=True)  # as its service would
        self.process = subprocess.Popen([SSHD, "-D", "-f", self.folder / "sshd_config", "-E", self.folder / "log"])
        until(self._is_listening)

    def logins(self):
        """Every process under the listener."""
        processes, family = running(), [self.process.pid]
        for member in family:
            family += [pid for pid, (parent, _) in processes.items() if parent == member]
        return family[1:]

    def stop(self):
        """Its logins go on."""
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def _is_listening(self):
        assert self.process.poll() is None, (self.folder / "log").read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0
