"""An authority service on loopback, which can be made to fail."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

from disambig.reconcile.services import Service


class Authority(ThreadingHTTPServer):
    """`records` are (id, name, description, born, died). A query finds those with its last word in their name.

    Each of `faults` spoils one request: a status, a status with headers, a body, or a function of the handler.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.records, self.faults, self.requests = [], [], []
        self.manifest = {"versions": ["0.2"], "name": "Test", "view": {"url": "https://example.org/{{id}}"}}
        self.refuses = lambda fields: None
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def service(self, name="wikidata", label="Wikidata"):
        return Service(name, label, f"http://127.0.0.1:{self.server_port}/api", "Q5", "P569", "P570")

    @property
    def batches(self):
        return [[one["query"] for one in fields["queries"].values()] for fields in self.requests if "queries" in fields]

    def answer(self, fields):
        if "queries" in fields:
            return {key: {"result": self._found(one["query"])} for key, one in fields["queries"].items()}
        if "extend" in fields:
            dates = {
                id: dict(zip(("P569", "P570"), map(_date, years), strict=True)) for id, _, _, *years in self.records
            }
            return {"meta": [], "rows": {id: dates[id] for id in fields["extend"]["ids"]}}
        return self.manifest

    def _found(self, query):
        found = (record for record in self.records if query.split()[-1] in record[1])
        return [{"id": id, "name": name, "description": about, "score": 50} for id, name, about, *_ in found]


def _date(year):
    return [{"date": f"{year:04}-01-01T00:00:00+00:00"} if year else {}]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        fields = {name: json.loads(value) for name, value in parse_qsl(body)}
        self.server.requests.append(fields)
        match self.server.faults.pop(0) if self.server.faults else self.server.refuses(fields):
            case None:
                self.send(200, json.dumps(self.server.answer(fields)).encode())
            case int(status):
                self.send(status)
            case (status, headers):
                self.send(status, **headers)
            case bytes(body):
                self.send(200, body)
            case function:
                function(self)

    do_GET = do_POST

    def send(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass
