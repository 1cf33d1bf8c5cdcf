"""Which provider is asked, and what becomes of a request."""

import json
import signal
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from conftest import Home, eventually
from servers import QUESTION, days
from websockets.sync.client import connect


def test_strategies_budgets_and_capabilities_choose_the_provider(serve, home, providers):
    server = serve(home)
    server.register("cheap", providers.at("cheap", days(30)), 0.1, {"avg_response_ms": 20000})
    server.register("fast", providers.at("fast", days(30)), 9, {"avg_response_ms": 10})
    shop = server.consumer(100)
    assert [shop.request(strategy=strategy)["from_agent"] for strategy in ("cheapest", "fastest")] == ["cheap", "fast"]
    assert shop.request(strategy="fastest", budget=1)["from_agent"] == "cheap"
    for refused in {"to_agent": "fast", "budget": 1}, {"capability": "medicine"}, {"language": "de"}:
        assert shop.request(**refused)["status"] == "failed"
    assert len(providers.calls) == 3


def test_policy_binds_every_path(serve, home, providers):
    server = serve(home)
    agents = providers.join(server, a=days(30), b=days(30), c=days(30))
    shop, own = server.consumer(10), server.by(agents[0]["api_key"])
    server.post("/api/policy/routing", name="gdpr", rules={"require_compliance": ["gdpr_compliant"]})
    claim = own.post("/api/policy/compliance", agent_id="a", claim_type="gdpr_compliant")
    for agent, flaw in ("b", {"claim_value": "false"}), ("c", {"expires_at": "2020-01-01T00:00:00Z"}):
        flawed = server.post("/api/policy/compliance", agent_id=agent, claim_type="gdpr_compliant", **flaw)
        server.post(f"/api/policy/compliance/{flawed['claim_id']}/verify")
    assert [shop.request()["status"], shop.request(to_agent="a")["status"]] == ["rejected"] * 2
    assert shop.verify()["agents_queried"] == 0 and not providers.calls
    assert shop.post("/api/router/route", query=QUESTION)["candidates"] == []
    server.post(f"/api/policy/compliance/{claim['claim_id']}/verify")
    response = shop.request()
    assert (response["from_agent"], response["meta"]["trail"]["policy"]["policies_applied"]) == ("a", ["gdpr"])
    assert shop.request(policy={"max_price": 0.5})["status"] == "rejected"


def test_failures_fail_over_and_open_the_breaker(serve, home, providers):
    server = serve(home)
    providers.join(server, broken=302, good=days(30))
    shop = server.consumer(10)
    assert shop.request()["from_agent"] == "good"
    assert [shop.request(to_agent="broken")["status"] for _ in range(4)] == ["failed"] * 4
    assert providers.called() == ["broken", "good", "broken", "broken"]
    assert server.get("/api/registry/agents/broken")["breaker"] == "open"
    assert server.settled() == {"shop": 9, "good": 1, "broken": 0}


def test_schemas_deadlines_and_sizes_are_enforced(serve, home, providers):
    server = serve(home)
    schemas = {
        "input_schema": {"type": "object", "required": ["code"]},
        "output_schema": {"type": "object", "required": ["ok"]},
    }
    server.register("typed", providers.at("typed", {"answer": "prose"}), 1, schemas)
    providers.join(server, slow=lambda _: time.sleep(2) or days(30), huge={"answer": "x" * 5_000_000})
    shop = server.consumer(10)
    assert "input schema" in shop.request(to_agent="typed")["error"]
    assert "output schema" in shop.request(to_agent="typed", context={"code": "x"})["error"]
    assert "limit" in shop.request(to_agent="huge")["error"]
    assert shop.request(to_agent="slow", deadline_ms=300)["status"] == "timeout"
    assert (server.settled()["shop"], server.trust("slow")) == (10, 0.5)


def test_a_repeated_id_gets_the_first_result(serve, home, providers):
    server = serve(home)
    providers.join(server, a=lambda _: time.sleep(0.2) or days(30))
    shop, other = server.consumer(10), server.consumer(10, "other")
    with ThreadPoolExecutor(4) as pool:
        first, *rest = pool.map(lambda _: shop.request(request_id="r"), range(4))
    assert rest == [first] * 3 and first["status"] == "completed"
    assert shop.request(request_id="r", query="Another?")["status"] == "rejected"
    assert providers.called() == ["a"]
    steps = [event["step"] for event in shop.get("/api/protocol/requests/r/events")["events"]]
    assert (steps[0], steps[-1]) == ("received", "settled")
    assert (
        other.http.get("/api/protocol/requests/r").status_code
        == other.http.get("/api/evidence/packs/r").status_code
        == 404
    )


def test_each_consumer_has_its_own_request_ids(serve, home, providers):
    server = serve(home)
    providers.join(server, a=lambda request: {"answer": f"The notice period is {request['query']}."})
    consumers = {f"{number} days": server.consumer(10, f"shop{number}") for number in (30, 60)}
    for _ in range(2):
        for query, consumer in consumers.items():
            response = consumer.request(request_id="1", query=query)
            assert query in response["answer"] and query in consumer.pack(response["meta"]["trace_id"])
            assert consumer.get("/api/protocol/requests/1")["query"] == query
    assert len(providers.calls) == 2
    assert "several consumers" in home.run("log", "erase", "1").stderr
    assert server.get(f"/api/protocol/requests/{response['meta']['trail']['trail_id']}")["query"] == "60 days"


def test_a_repeated_top_up_mints_once(serve, home):
    server, path = serve(home), "/api/payments/wallets/operator/topup"
    for _ in range(2):
        server.post(path, amount=1, request_id="body")
        server.call("POST", path, json={"amount": 10}, headers={"idempotency-key": "header"})
        home.json("wallet", "topup", "operator", 100, "--id", "command")
    assert server.status(path, amount=2, request_id="body") == 409
    assert server.balances() == {"operator": 111}


def test_each_term_of_a_listing_binds(serve, home, providers):
    server = serve(home)
    terms = {"max_input_tokens": 20, "sla_p95_ms": 5000, "requires_network": True, "privacy_tier": "internal"}
    agent = server.register("a", providers.at("a", days(30)), 0, terms)
    server.register("json", providers.at("json", days(30)), 0, {"structured_output": True})
    for reason, options in {
        "input tokens": {"query": "Why? " * 20},
        "within 5000 ms": {"deadline_ms": 4000},
        "requires the network": {"policy": {"forbid_network": True}},
        "not deterministic": {"policy": {"require_deterministic": True}},
        "privacy tier": {"policy": {"require_privacy_tier": "confidential"}},
    }.items():
        assert reason in server.request(to_agent="a", **options)["error"]
    assert server.request(to_agent="a", policy={"require_privacy_tier": "internal"})["status"] == "completed"
    assert "not JSON" in server.request(to_agent="json")["error"]
    for client, term, status in [
        (server, {"privacy_tier": "secret"}, 422),
        (server, {"verification_modes": ["zk_proof"]}, 422),
        (server.by(agent["api_key"]), {"privacy_tier": "regulated"}, 403),
    ]:
        changed = client.http.patch("/api/registry/agents/a", json={"capabilities": [{"name": "law", **term}]})
        assert changed.status_code == status


def test_a_task_survives_a_kill_and_a_waiting_request_is_refunded(serve, home, providers):
    server, go_on = serve(home), threading.Event()
    providers.join(server, a=lambda _: go_on.wait() and days(30))
    shop = server.consumer(10)
    task = shop.request(async_mode=True)["task_id"]
    with ThreadPoolExecutor(1) as pool:
        pool.submit(shop.request, request_id="waiting")
        eventually(lambda: len(providers.calls) == 2)
        server.kill()
    go_on.set()
    server.start()
    eventually(lambda: shop.get(f"/api/protocol/tasks/{task}")["status"] == "completed")
    assert "refunded" in shop.request(request_id="waiting")["error"]
    assert server.settled() == {"shop": 9, "a": 1}


def test_an_interrupted_command_is_refunded_by_the_next(home, providers):
    for name in "ab":
        home.json("agent", "add", name, "--url", providers.at(name, lambda _: asking.kill()), "--price", 1)
    home.json("wallet", "topup", "operator", 5)
    asking = subprocess.Popen([*home.command, "ask", QUESTION, "--model", "none"])
    assert asking.wait() == -signal.SIGKILL
    eventually(lambda: home.json("wallet", "list")[0]["balance"] == 5)


def test_shutdown_finishes_what_is_in_hand(serve, home, providers):
    server = serve(home)
    providers.join(server, a=lambda _: server.process.send_signal(signal.SIGTERM) or time.sleep(0.5) or days(30))
    assert server.consumer(1).request()["status"] == "completed"
    assert server.process.wait(20) == 0


def test_overload_is_refused_at_once(serve, tmp_path, providers):
    server, go_on = serve(Home(tmp_path)), threading.Event()
    providers.join(server, price=0, a=lambda _: go_on.wait() and days(30))
    statuses = [server.status("/api/protocol/request", query=QUESTION, async_mode=True) for _ in range(520)]
    go_on.set()
    assert statuses == [200] * 512 + [503] * 8
    eventually(lambda: server.status("/api/protocol/request", query=QUESTION) == 200)


def test_three_chat_models_need_no_server_and_no_agent_code(home, providers):
    for name, number in ("a", 30), ("b", "thirty"), ("c", 30):
        reply = {"choices": [{"message": {"content": f"<think>Is it 60 days?</think>{days(number)['answer']}"}}]}
        home.json("agent", "add", name, "--url", providers.at(name, reply) + "/v1", "--model", f"model-{name}")
    asked = home.run("ask", QUESTION, "--model", "none")
    assert asked.returncode == 0 and f"pass: {QUESTION}" in asked.stdout, asked
    name, request = providers.calls[0]
    assert (request["path"], request["model"]) == (f"/{name}/v1/chat/completions", f"model-{name}")
    assert home.check(home.run("pack", "export", "last", "--disclose").stdout, home.keys(), "--replay")["verified"]


def test_ask_reads_a_folder_and_a_ruling_may_name_those_who_are_paid(home, providers, tmp_path):
    unbacked = {"answer": days(30)["answer"] + " Tenants give notice in writing."}
    for name, answer in ("a", days(30)), ("b", days(30)), ("c", unbacked):
        home.json("agent", "add", name, "--url", providers.at(name, answer), "--price", 1)
    home.json("wallet", "topup", "operator", 3)
    (tmp_path / "lease").mkdir()
    (tmp_path / "lease/notice.md").write_text(days(30)["answer"])
    asked = json.loads(home.run("ask", QUESTION, "--model", "none", "--source", tmp_path / "lease", "--json").stdout)
    settlements = {answer["agent_name"]: answer["settlement"] for answer in asked["answers"]}
    assert (asked["basis"], settlements) == ("sources", {"a": "paid", "b": "paid", "c": "held"})
    refused = home.run("review", "rule", asked["review_id"], "--slash", "a")
    assert refused.returncode == 2 and "which is about c" in refused.stderr
    ruling = home.json("review", "rule", asked["review_id"], "--pay", "a", "b", "--slash", "c")
    assert ruling[0]["status"] == "ruled"


def test_sockets_hear_of_other_nodes_and_resume_without_a_gap(serve, home, providers):
    first, second = serve(home), serve(home)
    a, b = providers.join(first, a=days(30), b=days(30))

    def socket(server, path, token, query=""):
        return connect(f"{server.url.replace('http', 'ws')}/ws/{path}?token={token}{query}", proxy=None)

    with socket(second, "dashboard", second.token) as dashboard:
        first.top_up("a", 1)
        event = json.loads(dashboard.recv(10))["data"]
    assert event["kind"] == "settlement"
    first.top_up("a", 2)
    with socket(second, "dashboard", second.token, f"&from={event['index'] + 1}") as dashboard:
        assert json.loads(dashboard.recv(10))["data"]["index"] == event["index"] + 1
    with socket(first, "agent/a", a["api_key"]) as sender, socket(second, "agent/b", b["api_key"]) as receiver:
        sender.send(json.dumps({"to_agent": b["id"], "from_agent": "forged"}))
        assert json.loads(receiver.recv(10))["from_agent"] == a["id"]
    assert "nexus_log_entries_total 4" in first.http.get("/metrics").text


def test_each_of_many_agents_has_its_own_latest_trust(serve, home, providers):
    server = serve(home)
    requests = {f"p{number}": number % 13 for number in range(40)}
    providers.join(server, price=0, **dict.fromkeys(requests, days(30)))
    for name, count in requests.items():
        for _ in range(count):
            server.request(to_agent=name)
    for agent in server.get("/api/analytics/agents")["agents"]:
        ledger = server.get(f"/api/trust/ledger/{agent['agent_id']}", limit=10)
        assert len(ledger) == min(requests[agent["agent_name"]], 10)
        assert agent["trust_trend"] == [{"trust": mark["trust_after"], "at": mark["created_at"]} for mark in ledger]
