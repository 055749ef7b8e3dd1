"""Serving a project's page on this machine alone."""

import errno
import logging
import socket

from waitress import create_server

from clausewise.annotation.project import Project
from clausewise.annotation.web.app import create_app
from clausewise.errors import ClausewiseError

LOOPBACK = "127.0.0.1"
# The browser keeps unsent edits by address, so a project should come back on the same port.
USUAL_PORTS = range(8642, 8662)


def listen(port: int | None) -> socket.socket:
    """A socket on `port`, or on the first of the usual ports that is free. 0 means any port."""
    for candidate in [*USUAL_PORTS, 0] if port is None else [port]:
        try:
            return socket.create_server((LOOPBACK, candidate))
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise
    raise ClausewiseError(f"port {port} is in use; name another with --port, or leave it out")


def address(listener: socket.socket) -> str:
    return f"http://{LOOPBACK}:{listener.getsockname()[1]}/"


def serve(project: Project, listener: socket.socket) -> None:
    """Answer requests until Ctrl-C or `SystemExit`, and finish those in hand."""
    # A page load asks for all its files at once, and that queue is no cause for a warning.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    create_server(create_app(project), sockets=[listener], threads=8, ident="Clausewise").run()
