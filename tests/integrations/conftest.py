"""Nexus inside evaluation tools and a gateway, against their real packages. `.ci/integrations` installs and runs it."""

import json
import os
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
NEXUS = os.environ.get("NEXUS", str(ROOT / "target/release/nexus"))
QUESTION = "How long is the notice period?"
RIGHT, WRONG = "The notice period is 30 days.", "The notice period is 60 days."


class MockModel(BaseHTTPRequestHandler):
    """OpenAI's chat API. The model `honest` gives the right answer, and any other the wrong one.

    It is also the tools' proxy, and as that refuses all. promptfoo reports to its makers even with telemetry off.
    """

    def do_POST(self):
        if self.path != "/v1/chat/completions":
            return self.send_error(403)
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        text = RIGHT if request["model"] == "honest" else WRONG
        reply = {"id": "1", "created": 1, "model": request["model"]}
        if request.get("stream"):
            choices = [{"index": 0, "delta": {"content": letter}} for letter in text]
            choices.append({"index": 0, "delta": {}, "finish_reason": "stop"})
            chunks = [json.dumps({**reply, "object": "chat.completion.chunk", "choices": [each]}) for each in choices]
            kind, body = "text/event-stream", "".join(f"data: {chunk}\n\n" for chunk in [*chunks, "[DONE]"])
        else:
            choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
            kind, body = "application/json", json.dumps({**reply, "object": "chat.completion", "choices": [choice]})
        self.send_response(200)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


# The tools read their settings when they are imported, so this cannot wait for a fixture.
mock = ThreadingHTTPServer(("127.0.0.1", 0), MockModel)
threading.Thread(target=mock.serve_forever, daemon=True).start()
MODEL_URL = f"http://127.0.0.1:{mock.server_port}"
scratch = tempfile.TemporaryDirectory()
os.chdir(scratch.name)
for name, value in {"http_proxy": MODEL_URL, "https_proxy": MODEL_URL, "no_proxy": "127.0.0.1"}.items():
    os.environ[name] = os.environ[name.upper()] = value
os.environ.update(
    HOME=scratch.name,
    NEXUS_BINARY=NEXUS,
    NEXUS_MODEL="none",
    OPENAI_API_KEY="unused",
    OPENAI_BASE_URL=f"{MODEL_URL}/v1",
    DEEPEVAL_TELEMETRY_OPT_OUT="1",
    DEEPEVAL_DISABLE_DOTENV="1",
    RAGAS_DO_NOT_TRACK="true",
    HF_HUB_OFFLINE="1",
    LITELLM_LOCAL_MODEL_COST_MAP="True",
    PROMPTFOO_DISABLE_TELEMETRY="1",
    PROMPTFOO_DISABLE_UPDATE="1",
    PROMPTFOO_DISABLE_REMOTE_GENERATION="1",
)


@pytest.fixture
def ask():
    """Has a mock model answer the question."""
    from openai import OpenAI

    def ask(model):
        reply = OpenAI().chat.completions.create(model=model, messages=[{"role": "user", "content": QUESTION}])
        return reply.choices[0].message.content

    return ask


def manual_block(language, containing):
    """The example of the manual, so that what is tested is what users copy."""
    blocks = (ROOT / "docs/integrations.md").read_text().split(f"```{language}\n")[1:]
    [block] = [code for block in blocks if containing in (code := block.split("```")[0])]
    return block
