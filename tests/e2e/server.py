"""A server whose pages and failures a test can change."""

from http.server import BaseHTTPRequestHandler

SHOP = """<h1>Shop</h1><form method=post action=/{0}><ul><li>Tea <button>Delete</button></ul></form>
<button onclick="fetch('/{0}', {{method: 'POST'}}); this.textContent = 'Saved'">Save</button>"""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer(200, self.server.pages.get(self.path) or SHOP.format(self.path[1:]))

    def do_POST(self):
        if status := self.server.statuses[self.path]:
            self.answer(status, "<h1>Shop</h1><p>KeyError in Order.save()<p>Please try again")

    def answer(self, status, page):
        self.send_response(status)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(f"<!doctype html>{page}".encode())

    def log_message(self, *_):
        pass
