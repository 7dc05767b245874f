"""Run by pipe-pane: pass the pipe itself to the sidecar, and exit.

No process of ours then stands between tmux and the sidecar. If the sidecar dies, the pipe closes with it, and tmux
has nothing to buffer.
"""

import socket
import sys

if __name__ == "__main__":
    with socket.socket(socket.AF_UNIX) as inlet:
        inlet.connect(sys.argv[1])
        socket.send_fds(inlet, [f"pipe {sys.argv[2]}\n".encode()], [0])
        inlet.shutdown(socket.SHUT_WR)
        inlet.recv(1)
