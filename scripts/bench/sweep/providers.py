"""A stand-in on loopback for every provider, an A2A agent's card and an OpenTelemetry receiver."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from postgres import free_port

QUESTION = "How long is the notice period?"
ANSWER = "The notice period is 30 days."
# Each provider gives another answer to this one, so all are held for a review.
CONTESTED = "How long is the disputed notice period?"
# This one takes them long enough for its task to be cancelled.
SLOW = "How long is the notice period, on reflection?"

PORT = free_port()
URL = f"http://127.0.0.1:{PORT}"
CARD = {
    "name": "counsel",
    "description": "Answers on contracts",
    "version": "1",
    "supportedInterfaces": [{"url": f"{URL}/rpc", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}],
    "capabilities": {},
    "defaultInputModes": ["text/plain"],
    "defaultOutputModes": ["text/plain"],
    "skills": [{"id": "counsel", "name": "Counsel", "description": "Contracts", "tags": ["law"]}],
}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self) -> None:
        self.reply(json.dumps(CARD))

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["content-length"]))
        if self.path.endswith("/v1/traces"):
            return self.reply("")
        query, answer = json.loads(body)["query"], ANSWER
        if query == CONTESTED:
            provider = int(self.path.split("/")[1])
            answer = f"The disputed notice period is {provider + 10} days."
        if query == SLOW:
            time.sleep(1)
        self.reply(json.dumps({"status": "completed", "answer": answer, "confidence": 0.9}))

    def reply(self, text: str) -> None:
        self.wfile.write(f"HTTP/1.1 200 OK\r\ncontent-length: {len(text)}\r\n\r\n{text}".encode())


class Providers(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", PORT), Handler)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, request: object, client_address: object) -> None:
        """The server hangs up on a cancelled call."""
