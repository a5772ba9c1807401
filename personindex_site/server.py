"""The web server of `personindex serve`."""

import gc
import logging
import signal
import socket
import sys
import threading
import time
from contextlib import nullcontext
from ipaddress import ip_address
from wsgiref.types import WSGIApplication

from django.conf import settings
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.db import Error, connection
from django.urls import reverse
from waitress import create_server

from disambig import accounts
from disambig.engine.mentions import read_name
from disambig.errors import InputError
from personindex_site import database
from personindex_site.collector import without_cycle_collection
from personindex_site.folder import ADDRESS
from personindex_site.supervisor import supervised_workers

logger = logging.getLogger(__name__)


def serve(listener: socket.socket, host: str, *, with_worker: bool) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with supervised_workers() if with_worker else nullcontext():
        # The middleware judges the proxy's headers.
        server = create_server(_application(), sockets=[listener], threads=8, clear_untrusted_proxy_headers=False)
        address = _admit(listener, host)
        (settings.DATA / ADDRESS).write_text(address)
        print(_greeting(address), flush=True)
        connection.close()
        _limber_up()
        threading.Thread(target=_keep_house, daemon=True).start()
        server.run()


def _application() -> WSGIApplication:
    """Garbage is looked for between requests, when what a large decision has made is gone already."""
    return without_cycle_collection()(get_wsgi_application())


def _limber_up() -> None:
    """Keep the interpreter's own work out of the clicks."""
    read_name("Ann Lee")  # loads the word lists
    reverse("projects")  # loads the views
    gc.freeze()
    gc.set_threshold(10_000)
    # A thread gives up the interpreter at each row that it reads, and by default waits 5 ms to get it back.
    sys.setswitchinterval(0.0005)


def _admit(listener: socket.socket, host: str) -> str:
    """Answer to the name that was asked for, and give the address to open."""
    if settings.PUBLIC_URL:
        return str(settings.PUBLIC_URL)
    bound, port = listener.getsockname()[:2]
    address = ip_address(bound)
    if not address.is_loopback:
        logger.warning("Other machines can connect, without encryption. docs/deployment.md shows how to add TLS.")
    if address.is_unspecified:
        settings.ALLOWED_HOSTS.append("*")
        return f"http://localhost:{port}"
    name = f"[{host}]" if ":" in host else host
    settings.ALLOWED_HOSTS.append(name)
    return f"http://{name}:{port}"


def _greeting(address: str) -> str:
    path = None if settings.PUBLIC_URL else accounts.sign_in_path()
    if path is None:
        return f"Person Index is running at {address}\n`personindex account NAME` makes an account."
    return (
        f"Person Index is running, with its data in {settings.DATA}\n"
        f"This link signs you in, once:\n\n    {address}{path}\n\nStop with Ctrl+C."
    )


def _keep_house() -> None:
    while True:
        try:
            database.back_up_daily()
            call_command("clearsessions")
        except InputError as error:
            logger.error(str(error))
        except (Error, OSError):
            logger.exception("The hourly upkeep failed.")
        connection.close()
        time.sleep(3600)
