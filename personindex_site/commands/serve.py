import argparse
import errno
import socket

from disambig.errors import InputError
from personindex_site.startup import add_data_argument, start_django


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_argument(parser)
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: this machine only)")
    parser.add_argument("--port", type=int, default=8000, metavar="N", help="default: 8000; 0 takes any free port")
    parser.add_argument("--no-worker", action="store_true", help="leave runs to `personindex worker` processes")


def run(arguments: argparse.Namespace) -> None:
    with _listen(arguments.host, arguments.port) as listener:  # first, so that a second start disturbs nothing
        start_django(arguments.data)

        from personindex_site.server import serve

        serve(listener, arguments.host, with_worker=not arguments.no_worker)


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise InputError("--port must lie between 0 and 65535.")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"Port {port} is in use. Stop what runs there, or choose another with --port.") from error
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}") from error
