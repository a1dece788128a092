"""dying_helper.py LIMIT HELPER [ARG...]: passes on LIMIT bytes of HELPER's answers, then dies."""

import os
import select
import signal
import socket
import subprocess
import sys

reader = socket.socket(fileno=sys.stdin.fileno())
near, far = socket.socketpair()
helper = subprocess.Popen(sys.argv[2:], stdin=far)
left = int(sys.argv[1])

while left > 0:
    if reader in select.select([reader, near], [], [])[0]:
        requests = reader.recv(4096)
        if not requests:
            break
        near.sendall(requests)
    else:
        answers = near.recv(min(left, 4096))
        reader.sendall(answers)
        left -= len(answers)

helper.kill()
helper.wait()
os.kill(os.getpid(), signal.SIGKILL)
