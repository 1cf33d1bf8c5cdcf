"""Model downloads from a stand-in for the Hugging Face hub, over a connection that breaks."""

import hashlib
import json
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from conftest import NEXUS, ROOT

COMMIT = "a" * 40
WEIGHTS = bytes(range(256)) * 400
LISTED = [{"rfilename": name} for name in ("README.md", "config.json", "tokenizer.json")]
LISTED.append({"rfilename": "model.safetensors", "lfs": {"sha256": hashlib.sha256(WEIGHTS).hexdigest()}})


class Hub(ThreadingHTTPServer):
    """As the real one, it redirects to another host for the weights. `faults` has an HTTP status or a number of bytes
    for each of the next requests there."""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.home, self.faults, self.ranges, self.tokens = folder / "hf", [], [], set()
        self.weights = self.home / f"hub/models--owner--model/snapshots/{COMMIT}/model.safetensors"
        self.takes_ranges = True
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def fetch(self, umask=0o022, **variables):
        """The files are no model, so the command fails once it has them."""
        own = {"HF_ENDPOINT": f"http://127.0.0.1:{self.server_port}", "HF_HOME": self.home, "NEXUS_HOME": self.home}
        command = [NEXUS, "verify", ROOT / "examples/refund.json", "--model", "owner/model"]
        return subprocess.run(command, env=own | variables, umask=umask, capture_output=True, text=True).stderr

    def has_weights(self):
        return self.weights.exists() and self.weights.read_bytes() == WEIGHTS


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, token = self.server, self.headers["authorization"]
        hub.tokens.add((self.headers["host"].split(":")[0], token))
        if token == "Bearer expired":
            self.answer(401)
        elif self.path.startswith("/api/"):
            self.answer(200, json.dumps({"sha": COMMIT, "siblings": LISTED}).encode())
        elif self.path.endswith("model.safetensors"):
            self.answer(302, location=f"http://localhost:{hub.server_port}/large")
        elif self.path == "/large":
            self.send_weights(hub)
        else:
            self.answer(200, b"{}")

    def send_weights(self, hub):
        start = int((self.headers["range"] or "bytes=0-")[6:-1])
        hub.ranges.append(start)
        fault = hub.faults.pop(0) if hub.faults else None
        if fault and fault < 600:
            self.answer(fault)
        elif start and hub.takes_ranges:
            self.answer(206, WEIGHTS[start:], fault, content_range=f"bytes {start}-{len(WEIGHTS) - 1}/{len(WEIGHTS)}")
        else:
            self.answer(200, WEIGHTS, fault)

    def answer(self, status, body=b"", cut=None, **headers):
        self.send_response(status)
        for name, value in {"content-length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body[:cut])

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path):
    with Hub(tmp_path) as hub:
        yield hub
        hub.shutdown()


@pytest.mark.parametrize("takes_ranges", [True, False])
def test_a_broken_download_goes_on(hub, takes_ranges):
    hub.faults, hub.takes_ranges = [1000, 503, 2000], takes_ranges
    hub.fetch()
    assert hub.has_weights() and hub.ranges == [0, 1000, 1000, 3000 if takes_ranges else 2000]


@pytest.mark.parametrize("is_damaged", [False, True])
def test_the_next_run_takes_up_what_the_last_left(hub, is_damaged):
    hub.faults = [1000, 404]
    assert "404" in hub.fetch() and not hub.weights.exists()
    [partial] = hub.home.rglob("*.incomplete")
    if is_damaged:
        partial.write_bytes(bytes(1000))
    hub.fetch()
    assert hub.has_weights() and hub.ranges[2:] == ([1000, 0] if is_damaged else [1000])


@pytest.mark.parametrize(
    ("saved", "variables", "sent"),
    [
        ("hf_saved\r\n", {}, {"Bearer hf_saved"}),
        ("hf_saved", {"HF_TOKEN": "hf_given"}, {"Bearer hf_given"}),
        ("hf_saved", {"HF_HUB_DISABLE_IMPLICIT_TOKEN": "1"}, {None}),
        ("expired", {}, {"Bearer expired", None}),
    ],
)
def test_the_saved_token_goes_to_the_hub_alone(hub, saved, variables, sent):
    hub.home.mkdir()
    (hub.home / "token").write_text(saved)
    hub.fetch(**variables)
    assert hub.has_weights() and hub.tokens == {("localhost", None), *(("127.0.0.1", token) for token in sent)}


@pytest.mark.parametrize(("umask", "mode"), [(0o022, 0o644), (0o002, 0o664)])
def test_files_have_the_usual_modes(hub, umask, mode):
    hub.fetch(umask)
    assert {os.stat(file).st_mode & 0o777 for file in (hub.home / "hub").rglob("*") if file.is_file()} == {mode}
