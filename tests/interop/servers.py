"""A running `nexus serve`, and scripted providers for it."""

import contextlib
import json
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
from postgres import free_port

QUESTION = "How long is the notice period?"


def days(number, confidence=0.9):
    return {"answer": f"The notice period is {number} days.", "confidence": confidence}


PENS = "A crate has 4 boxes of 12 pens. How many pens are in 3 crates?"


def pens(number, confidence=0.9):
    """A calculation, where another result is precise enough evidence to slash on."""
    return {"answer": f"A crate has {number // 3} pens. So 3 crates have {number} pens.", "confidence": confidence}


class Client:
    def __init__(self, url, token):
        self.url, self.token = url, token
        headers = {"authorization": f"Bearer {token}"} if token else {}
        self.http = httpx.Client(base_url=url, headers=headers, timeout=120, verify=False)

    def call(self, method, path, **options):
        reply = self.http.request(method, path, **options)
        assert reply.is_success, reply.text
        return reply.json() if reply.content else None

    def get(self, path, **params):
        return self.call("GET", path, params=params)

    def post(self, path, **body):
        return self.call("POST", path, json=body)

    def status(self, path, **body):
        return self.http.post(path, json=body).status_code

    def request(self, **options):
        return self.post("/api/protocol/request", **{"query": QUESTION, "capability": "law", **options})

    def verify(self, **options):
        return self.post("/api/protocol/verify", **{"query": QUESTION, "capability": "law", **options})

    def register(self, name, endpoint, price=1, offer=None, **listing):
        capabilities = [{"name": "law", "price_per_request": price, **(offer or {})}]
        return self.post("/api/registry/agents", name=name, endpoint=endpoint, capabilities=capabilities, **listing)

    def top_up(self, agent, amount):
        self.post(f"/api/payments/wallets/{agent}/topup", amount=amount)

    def consumer(self, credits, name="shop"):
        agent = self.post("/api/registry/agents", name=name, endpoint="")
        self.top_up(name, credits)
        return Client(self.url, agent["api_key"])

    def balances(self):
        return {wallet["agent_name"]: wallet["balance"] for wallet in self.get("/api/payments/wallets")["wallets"]}

    def trust(self, agent):
        return self.get(f"/api/trust/report/{agent}")["trust_score"]

    def pack(self, request):
        return self.http.get(f"/api/evidence/packs/{request}?disclose=true").text


class Server(Client):
    """It is also the operator's client. Unless it is told otherwise, it pays at once and makes no spot checks."""

    def __init__(self, home, *options, window=0, spot_checks=0, model="none", env=None):
        port = free_port()
        super().__init__(f"http://127.0.0.1:{port}", home.token("operator"))
        self.home, self.env = home, {**os.environ, **({"NEXUS_MODEL": model} if model else {}), **(env or {})}
        options = ["--listen", port, "--dispute-window", window, "--offline-after", 3600, "--log", "warn", *options]
        options += ["--spot-checks", spot_checks]
        self.command = [*home.command, "serve", "--json", *map(str, options)]
        self.start()

    def start(self):
        self.process = subprocess.Popen(self.command, stdout=subprocess.PIPE, env=self.env)
        with self.process.stdout:
            self.sign_in = json.loads(self.process.stdout.readline())["sign_in"]

    def kill(self):
        self.process.kill()
        self.process.wait()

    def by(self, token):
        return Client(self.url, token)

    def settled(self):
        self.post("/api/defense/escrows/release-mature")
        return self.balances()

    def assert_sound(self):
        assert self.home.json("log", "audit")[0]["intact"]


class Providers(ThreadingHTTPServer):
    """Each answers with its script: a reply, an HTTP status, (status, headers, reply), or a function that gives one."""

    request_queue_size = 1024

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Scripted)
        self.scripts, self.calls = {}, []
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def at(self, name, script):
        self.scripts[name] = script
        return f"http://127.0.0.1:{self.server_port}/{name}"

    def join(self, registrar, price=1, **scripts):
        return [registrar.register(name, self.at(name, script), price) for name, script in scripts.items()]

    def called(self):
        return [name for name, _ in self.calls]


class Scripted(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        name = self.path.split("/")[1]
        with contextlib.suppress(OSError, json.JSONDecodeError):
            request = {"path": self.path, "headers": self.headers, **json.loads(body or "{}")}
            self.server.calls.append((name, request))
            script = self.server.scripts[name]
            reply = script(request) if callable(script) else script
            status, headers, reply = reply if isinstance(reply, tuple) else (200, {}, reply)
            text = json.dumps(reply).encode()
            self.send_response(reply if isinstance(reply, int) else status)
            for header in headers.items():
                self.send_header(*header)
            self.send_header("location", "/elsewhere")
            self.send_header("content-length", len(text))
            self.end_headers()
            self.wfile.write(text)

    do_GET = do_POST

    def log_message(self, *_):
        pass
