"""A small shop to generate tests against. Each visitor has a session of their own, so tests share nothing.

Run it with: python3 e2e/app/shop.py [PORT]. The buyer's password is in SHOP_PASSWORD.
"""

import json
import os
import secrets
import sys
from collections import defaultdict
from decimal import ROUND_HALF_UP, Decimal
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PRICES = {"Tea": Decimal("0.335"), "Green tea": Decimal("4.50"), "Teapot": Decimal("20")}
SESSIONS = defaultdict(lambda: {"cart": {}, "user": None})


def total(cart):
    exact = sum((PRICES[name] * count for name, count in cart.items()), Decimal(0))
    return str(exact.quantize(Decimal("0.01"), ROUND_HALF_UP))


def answer(session, route, given):
    cart = session["cart"]
    if route == "POST /api/quote":
        if given.get("product") not in PRICES:
            return 404, {"error": "no such product"}
        return 200, {"total": total({given["product"]: given["count"]})}
    if route == "POST /api/cart":
        cart[given["product"]] = cart.get(given["product"], 0) + given.get("count", 1)
    elif route == "POST /api/remove":
        del cart[given["product"]]
    elif route == "POST /api/empty":
        cart.clear()
    elif route == "POST /api/login":
        if (given["email"], given["password"]) != ("buyer@example.test", os.environ.get("SHOP_PASSWORD")):
            return 401, {"error": "Wrong email or password."}
        session["user"] = given["email"]
    elif route != "GET /api/state":
        return 404, {"error": "no such route"}
    return 200, {
        **session,
        "total": total(cart),
        "products": {name: str(price) for name, price in PRICES.items()},
    }


class Handler(BaseHTTPRequestHandler):
    def respond(self):
        cookie = SimpleCookie(self.headers.get("Cookie", "")).get("session")
        key = cookie.value if cookie else secrets.token_hex()
        status, kind, body = (
            200,
            "text/html; charset=utf-8",
            Path(__file__).with_name("shop.html").read_bytes(),
        )
        if self.path.startswith("/api/"):
            given = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
            status, document = answer(SESSIONS[key], f"{self.command} {self.path}", given)
            kind, body = "application/json", json.dumps(document).encode()
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Set-Cookie", f"session={key}; Path=/; HttpOnly")
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = respond  # noqa: N815

    def log_message(self, *_):
        pass


if __name__ == "__main__":
    ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1]) if sys.argv[1:] else 8642), Handler).serve_forever()
