"""Chat endpoints as providers: scripted ones for each way to fail, and a real one."""

import json
import os

import httpx
import pytest
from conftest import Home, eventually
from servers import QUESTION, days

ANSWER = days(30)["answer"]


def completion(content, finish_reason="stop", **message):
    return {"choices": [{"message": {"content": content, **message}, "finish_reason": finish_reason}]}


def join(server, providers, name, script, **offer):
    server.register(name, providers.at(name, script), 1, offer, protocol="openai", model="m", provider_key="sk-123")


def test_only_a_finished_answer_is_paid_and_no_model_is_slashed(serve, tmp_path, providers):
    server = serve(Home(tmp_path))
    parts = [{"type": "thinking", "thinking": "60 days?"}, {"type": "text", "text": ANSWER}]
    for name, script in {
        "parts": completion(parts),
        "cut": completion("The notice period is 3", "length"),
        "unclosed": completion("<think>It could be 60 days, or"),
        "refusal": completion(None, refusal="I will not."),
    }.items():
        join(server, providers, name, script)
    providers.join(server, callback={"answer": f"<think>60 days?</think>\n{ANSWER}"})
    answers = {own["agent_name"]: own for own in server.consumer(10).verify(min_agents=5)["answers"]}
    assert {name: own["answer"] for name, own in answers.items() if own["answer"]} == {
        "parts": ANSWER,
        "callback": ANSWER,
    }
    assert all("cut off" in answers[name]["error"] and server.trust(name) == 0.5 for name in ("cut", "unclosed"))
    assert server.settled()["shop"] == 8


def test_an_empty_reply_or_a_question_that_is_too_long_costs_little_trust(serve, tmp_path, providers):
    server = serve(Home(tmp_path))
    join(server, providers, "empty", completion(None, "tool_calls"))
    join(server, providers, "small", (400, {}, {"error": {"message": "The context is too long."}}))
    shop = server.consumer(10)
    assert shop.request()["status"] == "failed"
    assert (server.trust("empty"), server.trust("small"), server.settled()["shop"]) == (0.48, 0.48, 10)


def test_limits_of_rate_and_tokens_are_honoured(serve, tmp_path, providers):
    server, replies = serve(Home(tmp_path)), [completion(ANSWER), (429, {"retry-after": "1"}, {})]

    def reasoning_model(request):
        if "max_tokens" in request:
            return 400, {}, {"error": {"message": "Use 'max_completion_tokens' instead."}}
        return replies.pop()

    join(server, providers, "a", reasoning_model, max_output_tokens=99)
    join(server, providers, "busy", (429, {"retry-after": "300"}, {}))
    shop = server.consumer(10)
    response = shop.request(to_agent="a")
    assert response["answer"] == ANSWER and response["processing_ms"] >= 1000
    assert providers.calls[-1][1]["max_completion_tokens"] == 99
    assert "429" in shop.request(to_agent="busy")["error"]
    assert "called later" in shop.request(to_agent="busy")["error"] and server.trust("busy") == 0.5


def test_only_the_operator_sees_an_endpoints_own_error(serve, tmp_path, providers):
    server = serve(Home(tmp_path))
    join(server, providers, "a", (401, {}, {"error": {"message": "Wrong key sk-123 for Acme"}}))
    server.top_up("operator", 5)
    assert server.request()["error"] == "a: it answered with HTTP 401: Wrong key [its key] for Acme"
    assert server.consumer(5).request()["error"] == "a: it answered with HTTP 401"


def test_the_caller_and_the_listing_choose_the_time_limit(serve, tmp_path, providers):
    server = serve(Home(tmp_path))
    providers.join(server, price=0, usual=days(30))
    server.register("listed", providers.at("listed", days(30)), 0, {"timeout_ms": 7000})
    server.request(to_agent="usual")
    server.request(to_agent="usual", deadline_ms=900_000)
    server.request(to_agent="listed", deadline_ms=900_000)
    usual, asked_for, listed = [request["deadline_ms"] for _, request in providers.calls]
    assert (usual, listed) == (120_000, 7000)
    # The provider gets what is left once the request is stored.
    assert 840_000 < asked_for <= 900_000


@pytest.mark.skipif("NEXUS_TEST_CHAT_MODEL" not in os.environ, reason="CONTRIBUTING.md says how to get the model")
def test_ask_with_a_real_model_behind_llama_server(tmp_path, world):
    home, server = Home(tmp_path / "home"), os.environ.get("NEXUS_TEST_LLAMA_SERVER", "llama-server")
    options = ["--host", "127.0.0.1", "--port", "PORT", "--temp", 0, "--ctx-size", 1024, "--threads", 1]
    url = world.serve([server, "--model", os.environ["NEXUS_TEST_CHAT_MODEL"], *options])
    eventually(lambda: httpx.get(f"{url}/health").is_success)
    for name, tokens in ("a", 100), ("b", 100), ("short", 2):
        home.json("agent", "add", name, "--url", f"{url}/v1", "--model", name, "--max-tokens", tokens, "--price", 1)
    home.json("wallet", "topup", "operator", 10)

    verification = json.loads(home.run("ask", "What is the capital of France?", "--model", "none", "--json").stdout)
    a, b, short = verification["answers"]
    assert "Paris" in a["answer"] and (a["settlement"], b["settlement"], verification["verdict"]) == (
        "paid",
        "paid",
        "pass",
    )
    assert "cut off" in short["error"] and short["settlement"] == "refunded"
    assert home.check(home.run("pack", "export", "last", "--disclose").stdout, home.keys(), "--replay")["verified"]

    too_long = home.run("ask", QUESTION * 300, "--model", "none")
    assert too_long.returncode == 1 and "context" in too_long.stdout
