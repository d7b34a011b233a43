"""A scripted OpenAI-compatible server."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def scripted_model(person, answer):
    """The answer is data, or a function that makes it from the prompt."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"])).decode()
            server.received.append(f"{self.headers}{body}")
            if server.answer is None:
                stop.wait()
                return
            content = server.answer
            if callable(answer):
                content = json.dumps(answer(json.loads(body)["messages"][-1]["content"]))
            message = {"role": "assistant", "content": content}
            choice = {"index": 0, "finish_reason": "stop", "message": message}
            payload = json.dumps(
                {"id": "1", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice]}
            )
            self.send_response(server.status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(payload.encode())

        def log_message(self, *_):
            pass

    stop = threading.Event()
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.received, server.answer, server.status = [], json.dumps(answer, default=str), 200
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}/v1"
    config = person.root / ".github/viber-gh.yml"
    earlier = config.read_text() if config.exists() else ""
    person.write(config, f"{earlier}models:\n  default:\n    model: scripted\n    base-url: {address}\n")
    person.extras.add("llm")
    yield server
    stop.set()
    server.shutdown()
    server.server_close()
