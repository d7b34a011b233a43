"""Creates the App through GitHub's manifest flow, from a page on this machine."""

import json
import os
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Lock
from urllib.parse import parse_qs, quote, urlsplit

from viber_gh.app.settings import CREDENTIALS_FILE, HTTP_URL, Credentials, data_folder, make_private
from viber_gh.errors import BadInput, ViberError
from viber_gh.events.table import EVENTS
from viber_gh.github import apps
from viber_gh.github import host as hosts
from viber_gh.github.client import Client
from viber_gh.github.payload import RERUNS
from viber_gh.jobs.context import Context
from viber_gh.templating.render import render_uncached

PERMISSIONS = {
    "metadata": ("read", "people's roles"),
    "contents": ("write", "the config, the code, and the commit that archives a spec"),
    "issues": ("write", "past issues, triage comments, labels and deferred issues"),
    "pull_requests": ("write", "the feedback list and the replies"),
    "checks": ("write", "failed checks, and its own results as check runs"),
    "statuses": ("write", "the commit status of `feedback.status`"),
    "actions": ("write", "failed jobs' logs, and `/viber e2e`, which runs a workflow again"),
    "merge_queues": ("read", "checking specs in a merge queue"),
}
_NAME_LIMIT = 34


@dataclass(frozen=True)
class RegisterOptions:
    """The flags of `viber-gh app register`."""

    url: str
    organisation: str | None
    name: str | None
    is_public: bool
    port: int
    data_dir: Path | None


@dataclass(frozen=True)
class RegisterResult:
    """Where the new App's credentials are saved, and where it can be installed."""

    credentials: Path
    install_url: str

    def to_json(self) -> dict[str, object]:
        return {"credentials": str(self.credentials), "install_url": self.install_url}


def run(ctx: Context, options: RegisterOptions, on_ready: Callable[[str], None]) -> RegisterResult:
    """Serve the page, give its URL to `on_ready`, and wait until the App is created and saved."""
    if not HTTP_URL.fullmatch(options.url):
        raise BadInput(f"--url is not a URL: {options.url}", "Write it like https://viber.example.com.")
    folder = data_folder(options.data_dir)
    _prepare_folder(folder)
    webhook_url = options.url.rstrip("/").removesuffix("/webhook") + "/webhook"
    name = options.name or f"viber-gh {options.organisation or ''}".strip()[:_NAME_LIMIT]
    host, no_token = hosts.configured(os.environ), hosts.Token("", "nowhere")
    with Client(host, no_token, timeout=ctx.timeout, notify=ctx.user.warn) as client:
        registration = _Registration(
            client, folder, webhook_url, name, options.organisation, options.is_public
        )
        with _PageServer(registration, options.port) as server:
            on_ready(server.url)
            server.serve_forever(0.1)
    return RegisterResult(folder / CREDENTIALS_FILE, registration.install_url)


def _prepare_folder(folder: Path) -> None:
    """Fail now if the folder cannot take the key, because GitHub gives it only once."""
    if (saved := folder / CREDENTIALS_FILE).exists():
        raise BadInput(f"{saved} holds an App already.", "Move it away, or name another --data-dir.")
    make_private(folder)
    if not os.access(folder, os.W_OK):
        raise BadInput(f"{folder} cannot be written to.", "Name another --data-dir.")


@dataclass
class _Registration:
    client: Client
    folder: Path
    webhook_url: str
    name: str
    organisation: str | None
    is_public: bool
    state: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    """Also the page's address, so that no other page in the browser can read or forge it."""
    install_url: str = ""
    saved_in: Path | None = None

    def manifest(self, own_url: str) -> dict[str, object]:
        hook = urlsplit(self.webhook_url)
        return {
            "name": self.name,
            "url": f"{hook.scheme}://{hook.netloc}",
            "hook_attributes": {"url": self.webhook_url},
            "redirect_url": f"{own_url}/created",
            "public": self.is_public,
            "default_permissions": {name: level for name, (level, _) in PERMISSIONS.items()},
            "default_events": sorted(
                {each.partition(".")[0] for each in EVENTS} - {"pull_request_target", *RERUNS}
            ),
        }

    def answer(self, target: str, own_url: str) -> tuple[int, str]:
        """Return the status and the page for a request from the browser."""
        url = urlsplit(target)
        query = {name: values[0] for name, values in parse_qs(url.query).items()}
        if not secrets.compare_digest(query.get("state", "").encode(), self.state.encode()):
            return 403, self._page(
                "failed", error="This is not the address that `viber-gh app register` printed."
            )
        if url.path != "/created":
            owner = f"/organizations/{quote(self.organisation)}" if self.organisation else ""
            action = f"{self.client.host.url}{owner}/settings/apps/new?state={self.state}"
            return 200, self._page("start", action=action, manifest=json.dumps(self.manifest(own_url)))
        try:
            if not self.saved_in:
                self._convert(query.get("code", ""))
        except (ViberError, OSError) as error:
            return 502, self._page("failed", error=f"{error} Reload this page to try again.")
        return 200, self._page("done")

    def _convert(self, code: str) -> None:
        app = apps.create_app(self.client, code)
        credentials = Credentials(str(app.id), app.private_key, app.webhook_secret, self.client.host.name)
        self.install_url = f"{app.url}/installations/new"
        self.saved_in = credentials.save(self.folder)

    def _page(self, step: str, **values: str) -> str:
        return render_uncached("app/register.html", step=step, app=self, permissions=PERMISSIONS, **values)


class _PageServer(ThreadingHTTPServer):
    """Serves the page until the App is saved. It uses threads because a browser opens spare connections."""

    def __init__(self, registration: _Registration, port: int) -> None:
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise ViberError(
                f"Could not listen on port {port}: {error.strerror}.", "Choose another --port."
            ) from error
        self.registration, self.lock = registration, Lock()
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url = f"{self.origin}/?state={registration.state}"


class _Handler(BaseHTTPRequestHandler):
    server: _PageServer

    def do_GET(self) -> None:
        with self.server.lock:
            status, page = self.server.registration.answer(self.path, self.server.origin)
        self.send_response(status)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(page.encode())))
        self.send_header("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'")
        self.send_header("Referrer-Policy", "strict-origin")
        self.end_headers()
        self.wfile.write(page.encode())
        if self.server.registration.saved_in and status == 200:
            self.server.shutdown()

    def log_message(self, *_: object) -> None:
        """Log nothing, because the address holds the code, which is as good as the key."""
