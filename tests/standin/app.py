"""One GitHub App: its registration, its tokens, and the record of what was delivered to it."""

import hashlib
import hmac
import http.client
import json
import re
import threading
import time
import uuid
from datetime import UTC, datetime, timedelta
from functools import cache

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.standin.openapi import request_faults
from tests.standin.rest import Answer, finished, refusal
from tests.standin.world import now

APP_ID, LOGIN, SECRET = 7, "shopkeeper[bot]", "the-webhook-secret"
PERMISSIONS = frozenset({"pull_requests", "issues", "contents", "statuses", "checks", "actions"})


@cache
def private_key():
    return rsa.generate_private_key(65537, 2048)


def pem():
    shape = (serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL)
    return private_key().private_bytes(*shape, serialization.NoEncryption()).decode()


def headers_for(name, body, guid):
    signature = f"sha256={hmac.new(SECRET.encode(), body, hashlib.sha256).hexdigest()}"
    return {"X-GitHub-Event": name, "X-GitHub-Delivery": guid, "X-Hub-Signature-256": signature}


def post(port, body, headers):
    """The status, or 0 if nothing answered."""
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=10)
    try:
        connection.request("POST", "/webhook", body, headers)
        return connection.getresponse().status
    except (OSError, http.client.HTTPException):
        return 0
    finally:
        connection.close()


class App:
    def __init__(self, world, complain):
        self.world, self.complain = world, complain
        self.installations = {1: "acme"}
        self.permissions = PERMISSIONS
        self.port = None
        """Where its webhook listens."""
        self.deliveries = []
        self.minted = []
        self.manifest = self.code = None

    def deliver(self, event, *, guid=None, installation=1, port=None):
        name, payload = event
        body, guid = (
            json.dumps({"installation": {"id": installation}} | payload).encode(),
            guid or str(uuid.uuid4()),
        )
        status = post(port or self.port, body, headers_for(name, body, guid))
        facts = {"guid": guid, "event": name, "action": payload.get("action"), "status_code": status}
        facts["installation_id"] = installation
        self.deliveries.append(
            (facts | {"id": next(self.world.ids), "delivered_at": now()}, event, installation)
        )
        return status

    def answer(self, request, path):
        if path.endswith("/settings/apps/new"):
            self.manifest, self.code = json.loads(request.body["manifest"]), uuid.uuid4().hex
            target = f"{self.manifest['redirect_url']}?code={self.code}&state={request.query['state']}"
            return Answer(302, headers={"Location": target})
        if path.startswith("/app-manifests/"):
            if path != f"/app-manifests/{self.code}/conversions":
                return refusal(404, "Not Found")
            self.code = None
            app = {"id": APP_ID, "pem": pem(), "webhook_secret": SECRET}
            created = Answer(201, app | {"html_url": f"{self.world.url}/apps/shopkeeper"})
            return finished(created, self.world, request, "/app-manifests/{code}/conversions", self.complain)
        try:
            token = request.authorization.removeprefix("Bearer ")
            claims = jwt.decode(token, private_key().public_key(), ["RS256"], issuer=str(APP_ID))
            assert claims["exp"] <= time.time() + 600
        except jwt.PyJWTError:
            return refusal(401, "A JSON web token could not be decoded")
        template = re.sub(r"/\d+", "/{installation_id}" if "tokens" in path else "/{delivery_id}", path)
        if faults := request_faults(request.method, template, request.query, request.body):
            self.complain(f"{request.method} {template}: {faults}")
        handler = getattr(self, f"_{path.rpartition('/')[2]}")
        reply = handler(request.body or request.query, *map(int, re.findall(r"\d+", path)))
        return finished(reply, self.world, request, template, self.complain)

    def _access_tokens(self, given, installation):
        if installation not in self.installations:
            return refusal(404, "Not Found")
        if any(
            f"{self.installations[installation]}/{name}" not in self.world.repos
            for name in given["repositories"]
        ):
            return refusal(422, "There is at least one repository that does not exist or is not accessible.")
        permissions = frozenset() if "permissions" in given else self.permissions
        self.minted.append(
            self.world.token(LOGIN, permissions=permissions, repositories=given["repositories"])
        )
        return Answer(
            201,
            {"token": self.minted[-1], "expires_at": (datetime.now(UTC) + timedelta(hours=1)).isoformat()},
        )

    def _installations(self, given):
        return Answer(
            200, [{"id": number, "account": {"login": login}} for number, login in self.installations.items()]
        )

    def _deliveries(self, given):
        """Pages of two, so that any test has several."""
        end = int(given.get("cursor", len(self.deliveries)))
        link = {"Link": f'<{self.world.url}/api/v3/app/hook/deliveries?cursor={end - 2}>; rel="next"'}
        return Answer(
            200, [each[0] for each in self.deliveries[max(end - 2, 0) : end][::-1]], link if end > 2 else {}
        )

    def _attempts(self, given, identifier):
        facts, event, installation = next(each for each in self.deliveries if each[0]["id"] == identifier)
        threading.Thread(
            target=self.deliver, args=[event], kwargs={"guid": facts["guid"], "installation": installation}
        ).start()
        return Answer(202, {})
