"""The manual's own nginx block, with TLS, in front of each way of serving."""

import re
import shutil
import socket
import ssl
import subprocess
from contextlib import suppress
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, HTTPSHandler, ProxyHandler, Request, build_opener

import pytest

from tests.site.conftest import ROOT
from tests.site.test_serve import eventually

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
pytestmark = pytest.mark.skipif(not NGINX, reason="needs nginx")
SERVERS = {
    "serve": "-m personindex_site serve --no-worker --port {}",
    "wsgi": "-m waitress --listen 127.0.0.1:{} personindex_site.wsgi:application",
}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def answers(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


def start_nginx(folder, outer, inner):
    names = "-subj /CN=localhost -addext subjectAltName=DNS:localhost -keyout tls.key -out tls.pem"
    subprocess.run(f"openssl req -x509 -newkey rsa:2048 -nodes {names}".split(), cwd=folder, check=True)
    block = re.search(r"```nginx(.*?)```", (ROOT / "docs/deployment.md").read_text(), re.S)[1]
    block = block.replace("443", f"127.0.0.1:{outer}").replace(":8000", f":{inner}")
    block = block.replace("/etc/ssl/names.example.org", f"{folder}/tls")
    scratch = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    main = f"daemon off; master_process off; pid {folder}/pid; error_log stderr; events {{}}"
    (folder / "nginx.conf").write_text(f"{main} http {{ access_log off; {scratch} {block} }}")
    return subprocess.Popen([NGINX, "-c", folder / "nginx.conf"])


@pytest.mark.parametrize("server", SERVERS)
def test_a_password_is_chosen_through_the_proxy(site, tmp_path, server):
    outer, inner = free_port(), free_port()
    address = site.env["PERSONINDEX_URL"] = f"https://localhost:{outer}"
    link = site.run("account", "ann").output.split()[-1]
    site.start(*SERVERS[server].format(inner).split())
    site.processes.append(start_nginx(tmp_path, outer, inner))
    eventually(lambda: answers(inner) and answers(outer))

    tls = HTTPSHandler(context=ssl.create_default_context(cafile=tmp_path / "tls.pem"))
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor(), tls)
    with browser.open(link) as form:
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', form.read().decode())[1]
    fields = {"csrfmiddlewaretoken": token} | dict.fromkeys(["new_password1", "new_password2"], "violet ledger 41")
    with browser.open(Request(form.url, urlencode(fields).encode(), {"Origin": address})) as home:
        assert (home.url, "Sign out" in home.read().decode()) == (f"{address}/", True)
