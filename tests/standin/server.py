"""The HTTP side: authentication, git over HTTP, a log of requests, and faults."""

import gzip
import json
import os
import random
import subprocess
import threading
import traceback
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from tests.standin import (  # noqa: F401 - They add routes.
    graph,
    rest,
    rest_actions,
    rest_checks,
    rest_creating,
    rest_git,
)
from tests.standin.app import App
from tests.standin.rest import Answer, refusal
from tests.standin.world import GIT_ENVIRONMENT, World

BAD_GATEWAY = Answer(502, "<html>Bad Gateway</html>")
HANG_UP = Answer(0)


@dataclass
class Request:
    method: str
    path: str
    query: dict
    body: object
    authorization: str

    @property
    def is_write(self):
        if self.path.endswith("/graphql"):
            return "mutation " in self.body["query"]
        return self.method != "GET"


def flaky(share, seed, *, reads_too=False):
    """Answers this share of writes with 502, half of them after applying the write."""
    dice = random.Random(seed)

    def fault(request, serve):
        roll = dice.random() if request.is_write or reads_too else 1
        if roll >= share:
            return serve()
        if roll < share / 2:
            serve()
        return BAD_GATEWAY

    return fault


class StandIn:
    """Set `fault` to a function of the request and of `serve`, which gives the honest answer."""

    def __init__(self, folder):
        self.requests = []
        self.complaints = []
        """Requests and answers that break GitHub's schemas, and the stand-in's own crashes."""
        self.git_authorizations = []
        self.fault = None
        self.closing = threading.Event()
        self._lock = threading.Lock()
        self._server = Server(("127.0.0.1", 0), Handler)
        self._server.stand_in = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        folder.mkdir(parents=True, exist_ok=True)
        self.world = World(folder, self.url)
        self.app = App(self.world, self.complaints.append)

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def writes(self):
        return [request for request in self.requests if request.is_write]

    def handle(self, request):
        self.requests.append(request)
        try:
            return self.fault(request, lambda: self._serve(request)) if self.fault else self._serve(request)
        except Exception:
            self.complaints.append(traceback.format_exc())
            return Answer(500)

    def _serve(self, request):
        if (path := request.path.removeprefix("/api/v3")).startswith(("/app", "/settings", "/organizations")):
            with self._lock:
                return self.app.answer(request, path)
        if path.startswith(rest_actions.STORAGE):
            return rest_actions.stored_file(self.world, request)
        viewer = self.world.identities.get(request.authorization.rpartition(" ")[2])
        if viewer is None:
            return refusal(401, "Bad credentials")
        with self._lock:
            if request.path == "/api/graphql":
                return Answer(200, graph.answer(self.world, viewer, request.body, self.complaints.append))
            return rest.answer(self.world, viewer, request, path, self.complaints.append)

    def serve_git(self, method, url, headers, content):
        self.git_authorizations.append(headers.get("Authorization"))
        environment = os.environ | GIT_ENVIRONMENT
        environment |= {
            "GIT_PROJECT_ROOT": str(self.world.folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": headers.get("Git-Protocol", ""),
            "GIT_CONFIG_PARAMETERS": f"'uploadpack.allowFilter=true' {environment['GIT_CONFIG_PARAMETERS']}",
            "REMOTE_USER": "anyone",
            "REQUEST_METHOD": method,
            "PATH_INFO": url.path,
            "QUERY_STRING": url.query,
            "CONTENT_TYPE": headers.get("Content-Type", ""),
        }
        content = gzip.decompress(content) if headers.get("Content-Encoding") == "gzip" else content
        output = subprocess.run(
            ["git", "http-backend"], input=content, env=environment, capture_output=True
        ).stdout
        if url.path.endswith("/git-receive-pack"):
            with self._lock:
                for repo in self.world.repos.values():
                    for pull in repo.pulls.values():
                        pull.sync()
        head, _, body = output.partition(b"\r\n\r\n")
        fields = dict(line.split(": ", 1) for line in head.decode().splitlines())
        return Answer(int(fields.pop("Status", "200")[:3]), body, fields)


class Server(ThreadingHTTPServer):
    request_queue_size = 128


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def respond(self):
        url = urlsplit(self.path)
        content = self.read_content()
        if ".git/" in url.path:
            answer = self.server.stand_in.serve_git(self.command, url, self.headers, content)
        else:
            is_form = self.headers.get("Content-Type") == "application/x-www-form-urlencoded"
            if len(content) < int(self.headers.get("Content-Length", 0)):
                return  # The client was killed.
            body = dict(parse_qsl(content.decode())) if is_form else json.loads(content) if content else None
            request = Request(
                self.command,
                url.path,
                dict(parse_qsl(url.query)),
                body,
                self.headers.get("Authorization", ""),
            )
            answer = self.server.stand_in.handle(request)
        if answer is HANG_UP:
            self.close_connection = True
            return
        body = answer.body or b"" if not isinstance(answer.body, dict | list) else json.dumps(answer.body)
        payload = body.encode() if isinstance(body, str) else body
        self.send_response(answer.status)
        for name, value in (
            {"Content-Type": "application/json"} | answer.headers | {"Content-Length": len(payload)}
        ).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(payload)

    do_GET = do_POST = do_PATCH = do_DELETE = respond  # noqa: N815

    def read_content(self):
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        chunks = []
        while size := int(self.rfile.readline(), 16):
            chunks.append(self.rfile.read(size + 2)[:-2])
        self.rfile.readline()
        return b"".join(chunks)

    def handle(self):
        # Tests kill clients in mid-request.
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass
