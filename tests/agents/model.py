"""A scripted language model on loopback, which speaks the three protocols that the coding agents use."""

import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


@dataclass(frozen=True)
class Create:
    """A turn in which the model creates a file of one line."""

    path: Path
    line: str

    @property
    def calls(self):
        """The same call for each agent's tool. Only the first that is on offer is made."""
        path, text = str(self.path), f"{self.line}\n"
        return {
            "Write": {"file_path": path, "content": text},
            "write": {"filePath": path, "content": text},
            "create": {"path": path, "file_text": text},
            "apply_patch": self.patch,
            "exec_command": {"cmd": f"apply_patch <<'EOF'\n{self.patch}EOF\n"},
        }

    @property
    def patch(self):
        return f"*** Begin Patch\n*** Add File: {self.path}\n+{self.line}\n*** End Patch\n"


@dataclass(frozen=True)
class Shell:
    """A turn in which the model runs a command."""

    command: str

    @property
    def calls(self):
        described = {"command": self.command, "description": "Run it"}
        return {"Bash": described, "bash": described, "exec_command": {"cmd": self.command}}


class Model(ThreadingHTTPServer):
    """Takes each of `turns` whose tool is on offer, and then says `last_words`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def script(self, *turns, last_words="Done."):
        self.turns, self.last_words, self.requests = turns, last_words, []

    @property
    def heard(self):
        """All that the agent has sent."""
        return json.dumps(self.requests, ensure_ascii=False)

    @property
    def results(self):
        """What the model was told of each of its calls."""
        return max(map(_results_in, self.requests), key=len)

    def next_call(self, request):
        """Return the name and the input of the tool to call, or None once the turns are over."""
        self.requests.append(request)
        offered = {
            tool.get("function", tool.get("custom", tool)).get("name") for tool in request.get("tools", [])
        }
        possible = ([call for call in turn.calls.items() if call[0] in offered] for turn in self.turns)
        left = [calls[0] for calls in possible if calls][len(_results_in(request)) :]
        return left[0] if left else None


def _results_in(request):
    results = []
    for message in request.get("messages") or request.get("input", []):
        blocks = message["content"] if isinstance(message.get("content"), list) else []
        results += [block["content"] for block in blocks if block.get("type") == "tool_result"]
        if message.get("role") == "tool":
            results.append(message["content"])
        elif message.get("type", "").endswith("_call_output"):
            results.append(message["output"])
    return list(map(str, results))


def _messages(call, call_id, text):
    """Anthropic's Messages API."""
    usage = {"input_tokens": 1, "output_tokens": 1}
    if call:
        block = {"type": "tool_use", "id": call_id, "name": call[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": text}
    message = {"id": f"msg_{call_id}", "type": "message", "role": "assistant", "model": "m", "content": []}
    yield {"type": "message_start", "message": message | {"usage": usage}}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {
        "type": "message_delta",
        "delta": {"stop_reason": "tool_use" if call else "end_turn"},
        "usage": usage,
    }
    yield {"type": "message_stop"}


def _responses(call, call_id, text):
    """OpenAI's Responses API."""
    if not call:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}
    elif isinstance(call[1], str):
        item = {"type": "custom_tool_call", "call_id": call_id, "name": call[0], "input": call[1]}
    else:
        item = {
            "type": "function_call",
            "call_id": call_id,
            "name": call[0],
            "arguments": json.dumps(call[1]),
        }
    yield {"type": "response.created", "response": {"id": call_id}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": call_id}}


def _completions(call, call_id, text):
    """OpenAI's Chat Completions API."""
    delta = {"content": text}
    if call:
        function = {
            "name": call[0],
            "arguments": call[1] if isinstance(call[1], str) else json.dumps(call[1]),
        }
        delta = {"tool_calls": [{"index": 0, "id": call_id, "type": "function", "function": function}]}
    chunk = {"id": call_id, "object": "chat.completion.chunk", "created": 0, "model": "m"}
    yield chunk | {"choices": [{"index": 0, "delta": {"role": "assistant"} | delta}]}
    yield chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": "tool_calls" if call else "stop"}]}


_PROTOCOLS = {"/v1/messages": _messages, "/v1/responses": _responses, "/v1/chat/completions": _completions}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not (protocol := _PROTOCOLS.get(self.path.partition("?")[0])):
            self.send_error(404)
            return
        call = self.server.next_call(request)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in protocol(call, f"call_{len(self.server.requests)}", self.server.last_words):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
        if protocol is _completions:
            self.wfile.write(b"data: [DONE]\n\n")

    def log_message(self, *_):
        pass
