"""Ports on loopback for the servers that tests start in other processes."""

import socket
import sys

_reservations = []


def reserve_port():
    """Return a port that nothing listens on, and that the system gives to nobody else until `release_ports`.

    A port that is only found to be free can go to another test's server before ours starts, or between two
    of its starts. So a socket stays bound to it. Linux still lets a server that sets SO_REUSEADDR listen
    there, as all of ours do.
    """
    reservation = socket.socket()
    reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    reservation.bind(("127.0.0.1", 0))
    _, port = reservation.getsockname()
    if sys.platform == "linux":
        _reservations.append(reservation)
    else:
        reservation.close()
    return port


def release_ports():
    while _reservations:
        _reservations.pop().close()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
