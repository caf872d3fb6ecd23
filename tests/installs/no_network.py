"""As `sitecustomize`, this makes a Python refuse every computer but its own, and keep a log."""

import os
import sys

LOOPBACK = {None, "", "localhost", "127.0.0.1", "::1"}


def note(line):
    with open(os.environ["NETWORK_LOG"], "a", encoding="utf-8") as log:
        print(line, file=log)


def refuse_other_hosts(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.sendmsg"):
        address = arguments[1]
        host = address[0] if isinstance(address, tuple) else None  # else a socket file
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        host = arguments[0]
    else:
        return
    if host not in LOOPBACK:
        note(f"refused {event} {host}")
        raise OSError(f"no network: {host}")


if __name__ == "sitecustomize":
    note(f"watching {' '.join(sys.orig_argv)!r}")
    sys.addaudithook(refuse_other_hosts)
