"""The guardrail, behind LiteLLM's own proxy."""

import contextlib
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest
import yaml
from conftest import MODEL_URL, NEXUS, QUESTION, RIGHT, manual_block
from postgres import free_port

KEY = "sk-" + os.urandom(16).hex()
MESSAGES = [{"role": "system", "content": f"Answer from the lease.\n\n{RIGHT}"}, {"role": "user", "content": QUESTION}]


@contextlib.contextmanager
def serving(command, port, env):
    process = subprocess.Popen(command, env=env)
    try:
        for _ in range(1200):
            assert process.poll() is None
            with contextlib.suppress(httpx.TransportError):
                httpx.get(f"http://127.0.0.1:{port}/health/liveliness")
                break
            time.sleep(0.2)
        yield
    finally:
        process.terminate()
        process.wait()


@pytest.fixture(scope="module")
def chat(tmp_path_factory):
    folder = tmp_path_factory.mktemp("litellm")
    env = {**os.environ, "NEXUS_HOME": str(folder / "home"), "LITELLM_MASTER_KEY": KEY}
    env["NEXUS_TOKEN"] = (
        subprocess.check_output([NEXUS, "token", "create", "--role", "verifier"], env=env).decode().strip()
    )
    ours, theirs = str(free_port()), str(free_port())
    config = yaml.safe_load(manual_block("yaml", "generic_guardrail_api").replace("9500", ours))
    config["model_list"] = [
        {"model_name": name, "litellm_params": {"model": f"openai/{name}", "api_base": f"{MODEL_URL}/v1"}}
        for name in ("honest", "careless")
    ]
    (folder / "config.yaml").write_text(json.dumps(config))
    proxy = [Path(sys.executable).with_name("litellm"), "--config", folder / "config.yaml", "--host", "127.0.0.1"]
    with serving([NEXUS, "serve", "--listen", ours], ours, env), serving([*proxy, "--port", theirs], theirs, env):
        client = httpx.Client(
            base_url=f"http://127.0.0.1:{theirs}", headers={"authorization": f"Bearer {KEY}"}, timeout=120
        )

        def chat(model, messages=MESSAGES, **options):
            return client.post("/v1/chat/completions", json={"model": model, "messages": messages, **options})

        chat.nexus = httpx.Client(base_url=f"http://127.0.0.1:{ours}", headers={"x-api-key": env["NEXUS_TOKEN"]})
        yield chat


def test_a_wrong_reply_is_blocked_and_a_right_one_goes_through(chat):
    assert chat("honest").json()["choices"][0]["message"]["content"] == RIGHT
    blocked = chat("careless")
    assert blocked.is_client_error and "60 days" in blocked.text and "30 days" in blocked.text


def test_a_tool_result_is_a_source(chat):
    call = {"id": "1", "type": "function", "function": {"name": "read_lease", "arguments": "{}"}}
    result = {"role": "tool", "tool_call_id": "1", "content": RIGHT}
    messages = [MESSAGES[1], {"role": "assistant", "content": None, "tool_calls": [call]}, result]
    assert [chat(model, messages).is_success for model in ("honest", "careless")] == [True, False]


def test_a_streamed_reply_is_held_until_it_is_judged(chat):
    def streamed(reply):
        chunks = [json.loads(line[6:]) for line in reply.text.splitlines() if line.startswith("data: {")]
        return "".join(choice["delta"].get("content") or "" for chunk in chunks for choice in chunk.get("choices", []))

    assert streamed(chat("honest", stream=True)) == RIGHT
    blocked = chat("careless", stream=True)
    assert "Nexus: fail" in blocked.text and "The notice period" not in streamed(blocked)


def test_a_reply_without_its_request_is_not_let_through(chat):
    body = {"input_type": "response", "litellm_call_id": "never seen", "texts": [RIGHT]}
    action = chat.nexus.post("/beta/litellm_basic_guardrail_api", json=body).json()
    assert action["action"] == "BLOCKED" and "pre_call" in action["blocked_reason"]
